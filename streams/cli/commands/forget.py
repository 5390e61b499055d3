"""`nvstream forget`"""

from pathlib import Path

import click

from nvcore.settings import Settings
from streams.cli.kafka_options import Location, store_options
from streams.cli.options import engine_options, setting


@click.command(short_help="Remove a word from all that nvstream stores.")
@click.argument("words", nargs=-1, required=True)
@setting("--dry-run", is_flag=True, help="Print the terms, and change nothing.")
@store_options
@engine_options
def command(words: tuple[str, ...], dry_run: bool, store: Location, settings: Settings) -> None:
    """Remove every term that contains one of the WORDS, or is rewritten to such a term, and print those terms.

    They leave the lexicon, usage and running workers at once, and a Kafka log after its next checkpoint.
    A term that comes again in the input is learned again.
    """
    from nvcore.engine import Engine
    from nvcore.lexicon.erasure import erasure, holder_test, terms_with
    from nvcore.lexicon.folder import erase_copies
    from nvcore.lexicon.records import Record
    from nvcore.lexicon.store import decide_and_commit
    from streams.cli.store import open_store, usage_store

    if not all(words := tuple(word.strip() for word in words)):
        raise click.BadParameter("a word must not be empty", param_hint="WORDS")
    with open_store(store) as opened:
        lexicon, terms = opened.lexicon, terms_with(opened.lexicon, words)
        if not dry_run:
            engine, written = Engine(settings, lexicon), list[Record]()

            def propose() -> Record | None:
                is_due = lexicon.version and (not written or terms_with(lexicon, words))
                return erasure(lexicon, words) if is_due else None

            decide_and_commit(engine.propose_settling, opened)
            decide_and_commit(lambda: engine.propose_settling() or propose(), opened, written.append)
            usage_store(store).forget(holder_test([*words, *terms]))
            for path in erase_copies(store) if isinstance(store, Path) else ():
                click.echo(f"Deleted {path}, which holds older copies of the terms", err=True)
    for term in terms:
        click.echo(term)
    click.echo(f"{'Would forget' if dry_run else 'Forgot'} {len(terms):,} term{'s' * (len(terms) != 1)}", err=True)
