"""`nvstream seed`: teach the lexicon a team's own vocabulary before any document arrives."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nvcore.formats.tables import composed, read_terms
from nvcore.settings import Settings
from streams.cli.inputs import INPUT_FILE, Refusals, encoding_option
from streams.cli.kafka_options import store_options
from streams.cli.options import engine_options, setting

if TYPE_CHECKING:
    from streams.cli.curation import Curator
    from streams.kafka.cluster import Cluster

_EXAMPLES_SHOWN = 3


@click.command()
@click.argument("files", nargs=-1, required=True, type=INPUT_FILE)
@setting("--house-style", is_flag=True, help="Add a rule that keeps each term that would be rewritten.")
@encoding_option
@store_options
@engine_options
def command(
    files: tuple[Path, ...], house_style: bool, encoding: str, store: "Path | Cluster | None", settings: Settings
) -> None:
    """Learn the terms in FILES, so that their variants are caught on first sight.

    A file is a list of terms, or a CSV or TSV table whose first column holds them.
    """
    from nvcore.style import rules_for_terms
    from streams.cli.curation import open_curator

    refusals = Refusals()
    terms = list(dict.fromkeys(composed(term) for file in files for term, _ in read_terms(file, encoding, refusals)))
    with open_curator(store, settings) as curator:
        _learn(curator, terms)
        rules = rules_for_terms(curator.engine, terms)
        overruled = [rule.words[0] for rule in rules]
        if house_style:
            records = curator.add_each(list(enumerate(rules)), lambda _, error: refusals(str(error)))
            click.echo(f"Rules added: {sum(len(record.rules) for record in records):,}")
        elif overruled:
            examples = ", ".join(f"{term} → {curator.lexicon.canonical(term)}" for term in overruled[:_EXAMPLES_SHOWN])
            click.echo(f"Terms that will be rewritten: {len(overruled):,} ({examples}); --house-style keeps yours")
    refusals.finish()


def _learn(curator: "Curator", terms: list[str]) -> None:
    known_before = sum(term in curator.lexicon for term in terms)
    events = Counter(event.type for record in curator.seed(terms) for event in record.events)
    known = sum(term in curator.lexicon for term in terms)
    click.echo(
        f"Terms read: {len(terms):,}; new: {known - known_before:,}; "
        f"variants found: {events['discovered']:,}; suggestions: {events['suggested']:,}"
    )
    if known < len(terms):
        cause = "the vocabulary limit is reached" if curator.lexicon.full else "ids, numbers and very long terms"
        click.echo(f"Not learned: {len(terms) - known:,} ({cause})", err=True)
