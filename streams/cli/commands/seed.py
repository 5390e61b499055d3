"""`nvstream seed`: teach the lexicon a team's own vocabulary before any document arrives."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nvcore.formats.tables import composed, read_terms
from nvcore.lexicon.records import Rule
from nvcore.settings import Settings
from streams.cli.inputs import INPUT_FILE, Refusals, encoding_option
from streams.cli.kafka_options import Location, store_options
from streams.cli.options import engine_options, setting

if TYPE_CHECKING:
    from streams.cli.curation import Curator

_EXAMPLES_SHOWN = 3
_is_total = re.compile(r"(総合?|[合小累]\s*)?計|(grand |sub)?total|sum", re.IGNORECASE).fullmatch


@click.command(short_help="Learn your own terms, or the style of your text.")
@click.argument("files", nargs=-1, required=True, type=INPUT_FILE)
@setting("--house-style", is_flag=True, help="Add a rule that keeps each term that would be rewritten.")
@setting("--style-from", is_flag=True, help="FILES are running text: give each word the spelling that they use most.")
@encoding_option
@store_options
@engine_options
def command(
    files: tuple[Path, ...],
    house_style: bool,
    style_from: bool,
    encoding: str,
    store: Location,
    settings: Settings,
) -> None:
    """Learn the terms in FILES, so that their variants are found from the first document on.

    A file is a list of terms, or a CSV or TSV table whose first column holds them. With a column of counts, the
    commonest spelling becomes the canonical form.

    \b
      nvstream seed --state lexicon products.csv
      nvstream seed --state lexicon --style-from manuals/*.txt
    """
    from nvcore.style.files import read_files
    from streams.cli.curation import open_curator

    if house_style and style_from:
        raise click.UsageError("--house-style takes a list of terms, and --style-from running text; choose one")
    refusals = Refusals()
    if style_from:
        lines = [line for file in read_files(files, encoding, refusals) for line in file.prose]
        with open_curator(store, settings) as curator:
            _adopt_style(curator, lines, refusals)
    else:
        counts: Counter[str] = Counter()
        for term, count in (row for file in files for row in _without_totals(read_terms(file, encoding, refusals))):
            counts[composed(term)] += count or 0
        with open_curator(store, settings) as curator:
            _learn(curator, counts)
            _keep_spellings(curator, [term for term, _ in counts.most_common()], house_style, refusals)
    refusals.finish()


def _without_totals(rows: Iterable[tuple[str, int | None]]) -> Iterator[tuple[str, int | None]]:
    """合計 is also a word, so only a count that is the sum of those above it shows a row of totals."""
    total = subtotal = 0
    for term, count in rows:
        if count and count in (total, subtotal) and _is_total(term):
            subtotal = 0
        else:
            total, subtotal = total + (count or 0), subtotal + (count or 0)
            yield term, count


def _learn(curator: "Curator", counts: Counter[str]) -> None:
    known_before = sum(term in curator.lexicon for term in counts)
    events = Counter(event.type for record in curator.seed(counts) for event in record.events)
    known = sum(term in curator.lexicon for term in counts)
    click.echo(
        f"Terms read: {len(counts):,}; new: {known - known_before:,}; "
        f"variants found: {events['discovered']:,}; suggestions: {events['suggested']:,}"
    )
    if known < len(counts):
        cause = "the vocabulary limit is reached" if curator.lexicon.full else "ids, numbers and very long terms"
        click.echo(f"Not learned: {len(counts) - known:,} ({cause})", err=True)


def _keep_spellings(curator: "Curator", terms: list[str], house_style: bool, refusals: Refusals) -> None:
    from nvcore.style.rules import respellings, rules_for_terms

    if house_style:
        click.echo(f"Rules added: {_add(curator, rules_for_terms(curator.engine, terms), refusals):,}")
    own = set() if house_style else set(terms)
    pairs = [f"{term} → {other}" for term, other in respellings(curator.engine, terms).items() if other not in own]
    if house_style:
        for pair in pairs:
            click.echo(f"Still rewritten: {pair}; `nvstream rule protect` keeps it", err=True)
    elif pairs:
        examples = ", ".join(pairs[:_EXAMPLES_SHOWN])
        click.echo(f"Terms that will be rewritten: {len(pairs):,} ({examples}); --house-style keeps yours")


def _adopt_style(curator: "Curator", lines: list[str], refusals: Refusals) -> None:
    from nvcore.style.rules import rules_for_text

    rules = rules_for_text(curator.engine, lines)
    examples = f" ({', '.join(rule.words[0] for rule in rules[:_EXAMPLES_SHOWN])})" if rules else ""
    click.echo(f"Lines read: {len(lines):,}; style rules added: {_add(curator, rules, refusals):,}{examples}")


def _add(curator: "Curator", rules: list[Rule], refusals: Refusals) -> int:
    records = curator.add_each(list(enumerate(rules)), lambda _, error: refusals(str(error)))
    return sum(len(record.rules) for record in records)
