"""`nvstream rejudge`"""

from collections import Counter

import click
import msgspec

from nvcore.lexicon.records import Record
from nvcore.settings import Settings
from streams.cli.kafka_options import Location, store_options
from streams.cli.options import engine_options, setting


@click.command(short_help="Decide the known terms again, after a change of settings.")
@setting("--dry-run", is_flag=True, help="Print the events, and change nothing.")
@store_options
@engine_options
def command(dry_run: bool, store: Location, settings: Settings) -> None:
    """Judge the whole vocabulary again with this release, model and settings.

    An upgrade alone changes no canonical form. This does, and prints each event that it causes as a line of JSON.
    Rules stay in force, and workers may keep running. Give it the engine's flags that the workers have.
    """
    from nvcore.engine import Engine
    from nvcore.lexicon.store import MemoryStore, decide_and_commit
    from streams.cli.store import open_store

    counts: Counter[str] = Counter()

    def tell(record: Record) -> None:
        for event in record.events:
            counts[event.type] += 1
            click.echo(msgspec.json.encode(event))

    with open_store(store) as opened:
        target = MemoryStore(opened.lexicon.copy()) if dry_run else opened
        decide_and_commit(Engine(settings, target.lexicon).rejudging(), target, on_record=tell)
        summary = ", ".join(f"{counts[kind]:,} {kind}" for kind in ("changed", "discovered", "suggested"))
        outcome = "A dry run: nothing was changed" if dry_run else f"The lexicon is at version {opened.lexicon.version}"
        click.echo(f"Judged {len(opened.lexicon):,} terms: {summary}. {outcome}.", err=True)
