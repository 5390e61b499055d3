"""`nvstream lint`: the words that some files spell in several ways."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from nvcore.formats.lines import source_name
from nvcore.settings import Settings
from streams.cli.inputs import INPUT_FILE, Refusals, encoding_option, read_text
from streams.cli.kafka_options import store_options
from streams.cli.options import engine_options, setting

if TYPE_CHECKING:
    from nvcore.style.survey import Word
    from streams.kafka.cluster import Cluster

_PLACES_SHOWN = 5

Lines = list[tuple[str, int]]  # the file and the number of each


@click.command()
@click.argument("files", nargs=-1, required=True, type=INPUT_FILE)
@setting("--json", "as_json", is_flag=True, help="Print a line of JSON for each word, with every place.")
@encoding_option
@store_options
@engine_options
def command(
    files: tuple[Path, ...], as_json: bool, encoding: str, store: "Path | Cluster | None", settings: Settings
) -> None:
    """Report each word that FILES spell in several ways, and exit with 1 if there is any.

    With --state or --broker, also each word that goes against the rules and the style there. Nothing is changed.
    """
    from nvcore.session import reading_engine
    from nvcore.style.survey import Survey
    from streams.cli.store import read_lexicon

    refusals = Refusals()
    rows = [(source_name(file), *row) for file in dict.fromkeys(files) for row in read_text([file], encoding, refusals)]
    survey = Survey(reading_engine(settings, read_lexicon(store)), [text for _, _, text in rows])
    lines = [(name, number) for name, number, _ in rows]
    faulty = [word for word in survey.words() if word.is_faulty]
    for word in faulty:
        click.echo(msgspec.json.encode(_as_json(word, lines)) if as_json else "\n".join(_as_text(word, lines)))
    click.echo(f"Words to look at: {len(faulty):,}", err=True)
    refusals.finish()
    sys.exit(1 if faulty else 0)


def _as_text(word: "Word", lines: Lines) -> Iterator[str]:
    counts = ", ".join(f"{spelling} {len(places):,}" for spelling, places in word.spellings.items())
    yield f"{counts}; the style is {word.canonical}" if word.is_ruled else counts
    wanted = word.canonical if word.is_ruled else next(iter(word.spellings))
    for spelling, places in word.spellings.items():
        shown = places[: 1 if spelling == wanted else _PLACES_SHOWN]
        yield from (f"  {lines[line][0]}:{lines[line][1]}:{column}: {spelling}" for line, column in shown)
        if spelling != wanted and len(places) > len(shown):
            yield f"  and {len(places) - len(shown):,} more of {spelling}"


def _as_json(word: "Word", lines: Lines) -> dict[str, object]:
    spellings = [
        {
            "spelling": spelling,
            "count": len(places),
            "places": [f"{lines[line][0]}:{lines[line][1]}:{column}" for line, column in places],
        }
        for spelling, places in word.spellings.items()
    ]
    return {"canonical": word.canonical, "by_rule": word.is_ruled, "spellings": spellings}
