"""`nvstream lint`: the words that some files spell in several ways."""

import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from nvcore.errors import InputError
from nvcore.formats.lines import source_name
from nvcore.settings import Settings
from streams.cli.inputs import Refusals, encoding_option
from streams.cli.kafka_options import Location, store_options
from streams.cli.options import REPEATED, engine_options, setting

if TYPE_CHECKING:
    from nvcore.engine import Engine
    from nvcore.style.files import TextFile
    from nvcore.style.survey import Place, Word

_PLACES_SHOWN = 5


@click.command(short_help="Find the words that files spell in several ways.")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, allow_dash=True, path_type=Path))
@setting("--fix", is_flag=True, help="Replace the rarer spellings in the files, and report what is left.")
@setting("--ignore", type=REPEATED, multiple=True, metavar="WORD", help="Skip all spellings of this word. Repeatable.")
@setting("--json", "as_json", is_flag=True, help="Print a line of JSON for each word, with every place.")
@encoding_option
@store_options
@engine_options
def command(
    paths: tuple[Path, ...],
    fix: bool,
    ignore: tuple[str, ...],
    as_json: bool,
    encoding: str,
    store: Location,
    settings: Settings,
) -> None:
    """Report each word that PATHS spell in several ways, and exit with 1 if there is any.

    In a folder it reads the .md, .markdown and .txt files. It skips code in Markdown, and any line that contains
    `nvstream-ignore`. With --state or --broker, it also reports each word that goes against the rules there.
    """
    from nvcore.session import reading_engine
    from nvcore.style.files import read_files
    from streams.cli.store import read_lexicon

    if fix and Path("-") in paths:
        raise click.UsageError("--fix changes files, so it cannot take standard input")
    refusals = Refusals()
    files = read_files(paths, encoding, refusals)
    engine = reading_engine(settings, read_lexicon(store))
    findings = _Findings(engine, files, ignore)
    if fix:
        click.echo(f"Places fixed: {findings.fix(refusals):,}", err=True)
        findings = _Findings(engine, read_files(paths, encoding, lambda _said_already: None), ignore)
    for word in findings.words:
        click.echo(msgspec.json.encode(findings.as_json(word)) if as_json else "\n".join(findings.as_text(word)))
    click.echo(f"Words to look at: {len(findings.words):,}", err=True)
    refusals.finish()
    sys.exit(1 if findings.words else 0)


class _Findings:
    def __init__(self, engine: "Engine", files: list["TextFile"], ignored: Collection[str]) -> None:
        from nvcore.style.survey import Survey

        self._files = files
        self._lines = [(file, at) for file in files for at, line in enumerate(file.prose) if line]
        self._survey = Survey(engine, [file.prose[at] for file, at in self._lines], by_parts=True)
        ignored = {*ignored, *map(self._survey.engine.published.canonical, ignored)}
        self.words = [word for word in self._survey.words() if word.is_faulty and ignored.isdisjoint(word.forms())]

    def fix(self, refusals: Refusals) -> int:
        """A heading that a link may point to stays, since its spelling is its address."""
        from nvcore.style.fixing import fixes

        fragments = " ".join(fragment for file in self._files for fragment in file.fragments()).lower()
        edits: dict[Path, list[tuple[int, int, int, str]]] = {file.path: [] for file in self._files}
        for place, text in fixes(self._survey, self.words).items():
            file, line = self._lines[place.line]
            if not (file.is_heading(line) and place.written.lower() in fragments):
                edits[file.path].append((line, place.start, place.end, text))
        count = 0
        for file in (file for file in self._files if edits[file.path]):
            try:
                file.respell(edits[file.path])
                count += len(edits[file.path])
            except InputError as error:
                refusals(str(error))
        return count

    def as_text(self, word: "Word") -> Iterator[str]:
        from nvcore.style.lookalikes import telling_code_points

        written = {spelling: word.as_written(spelling) for spelling in (*word.spellings, word.wanted)}
        points = {each: " ".join(telling_code_points(form, written.values())) for each, form in written.items()}
        names = {each: f"{form} ({points[each]})" if points[each] else form for each, form in written.items()}
        counts = ", ".join(f"{names[spelling]} {len(places):,}" for spelling, places in word.spellings.items())
        yield f"{counts}; the style is {names[word.wanted]}" if word.is_ruled else counts
        for spelling, places in word.spellings.items():
            shown = places[: 1 if spelling == word.wanted else _PLACES_SHOWN]
            yield from (f"  {self._address(place)}: {place.written}" for place in shown)
            if spelling != word.wanted and len(places) > len(shown):
                yield f"  and {len(places) - len(shown):,} more of {written[spelling]}"

    def as_json(self, word: "Word") -> dict[str, object]:
        spellings = [
            {"spelling": word.as_written(spelling), "count": len(places), "places": list(map(self._address, places))}
            for spelling, places in word.spellings.items()
        ]
        return {"canonical": word.canonical, "by_rule": word.is_ruled, "spellings": spellings}

    def _address(self, place: "Place") -> str:
        file, line = self._lines[place.line]
        return f"{source_name(file.path)}:{line + 1}:{place.start + 1}"
