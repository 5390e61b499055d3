"""A model as text: a version line, settings, and tab-separated sections that can be read and edited."""

import codecs
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nvcore.errors import StorageError
from nvcore.logic.calculus.notation import show
from nvcore.logic.grammar.categories import Category
from nvcore.logic.grammar.lexicon import Entry, Example, Lexicon
from nvcore.logic.grammar.model import Model
from nvcore.logic.grammar.rules import Grammar
from nvcore.logic.storage.starters import locate
from nvcore.logic.storage.tables import (
    ENTRY_COLUMNS,
    Row,
    in_columns,
    parse_entry,
    parse_example,
    parse_override,
    parse_rows,
    read_rows,
)

FORMAT = "nvstream logic model"
VERSIONS = ("1", "2")  # 2 added [pairs]

_SECTIONS = ("[entries]", "[syntax]", "[weights]", "[pairs]", "[end]")
_CHOICES = {"grammar": ("strict", "relaxed"), "compounds": ("no", "yes")}


def save_model(model: Model, path: Path) -> None:
    """The file appears whole or not at all."""
    text = "".join("\t".join(map(_quoted, row)) + "\n" for row in _rows(model))
    if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        path.write_text(text, "utf-8")
        return
    with tempfile.TemporaryDirectory(dir=path.resolve().parent) as folder:
        draft = Path(folder, "model")
        draft.write_text(text, "utf-8", newline="\n")
        draft.replace(path.resolve())


def _quoted(cell: str) -> str:
    """Quotes keep a word such as `#` from being read as a comment."""
    needs_quotes = any(char in cell for char in '"\n') or cell.partition(" ")[0] == "#" or cell.startswith("sep=")
    return '"' + cell.replace('"', '""') + '"' if needs_quotes else cell


def _rows(model: Model) -> Iterator[Sequence[str]]:
    yield FORMAT, VERSIONS[-1]
    yield "grammar", "relaxed" if model.grammar.relaxed else "strict"
    yield "threshold", str(model.threshold)
    yield "compounds", "yes" if model.compounds else "no"
    if model.grammar.quantifier:
        yield "quantifier", model.grammar.quantifier
    yield ("[entries]",)
    for entry in sorted(model.lexicon, key=lambda entry: (entry.word, -entry.weight)):
        yield entry.word, entry.category.text, show(entry.meaning), f"{entry.weight:.4f}", entry.method
    yield ("[syntax]",)
    for word, categories in sorted(model.lexicon.overrides.items()):
        yield from ((word, category.text) for category in categories)
    yield ("[weights]",)
    yield from ((feature, f"{weight:.4f}") for feature, weight in sorted(model.weights.items()))
    yield ("[pairs]",)
    yield from ((" ".join(pair.tokens), show(pair.form)) for pair in model.pairs)
    yield ("[end]",)


def load_model(source: Path | str) -> Model:
    """A model file, or a starter grammar by its name."""
    rows = read_rows(locate(source), tabs_only=True)
    if not _is_model(rows):
        raise StorageError(f"{source} is not a logic model; make one with `nvstream logic learn`")
    return _model(rows)


def load_lexicons(
    sources: Sequence[Path | str], overrides: Sequence[tuple[str, Category]] = (), encoding: str = "utf-8"
) -> Model:
    """What learning starts from: lexicon tables, and the entries of models or starter grammars."""
    entries: list[Entry] = []
    pairs: list[Example] = []
    syntax, compounds = list(overrides), False
    for source in sources:
        path = locate(source)
        rows = read_rows(path, "utf-8" if is_model_file(path) else encoding)
        if _is_model(rows):
            model = _model(rows)
            entries += model.lexicon
            syntax += [(word, c) for word, categories in model.lexicon.overrides.items() for c in categories]
            pairs += model.pairs
            compounds |= model.compounds
        else:
            entries += parse_rows(in_columns(rows, *ENTRY_COLUMNS), parse_entry)
    return Model(Lexicon(entries, syntax), compounds=compounds, pairs=pairs)


def is_model_file(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(len(FORMAT) + 3).removeprefix(codecs.BOM_UTF8).startswith(FORMAT.encode())


def _is_model(rows: Sequence[Row]) -> bool:
    return bool(rows) and rows[0].cells[0] == FORMAT


def _model(rows: Sequence[Row]) -> Model:
    source = rows[0].source
    if (found := " ".join(rows[0].cells[1:]) or "no") not in VERSIONS:
        raise StorageError(
            f"{source} has format {found}, and this release reads up to {VERSIONS[-1]}; upgrade nvstream"
        )
    if list(rows[-1].cells) != ["[end]"]:
        raise StorageError(f"{source} does not finish with [end], so it may be cut short; learn it again")
    sections: dict[str, list[Row]] = {name: [] for name in ("", *_SECTIONS)}
    section = ""
    for row in rows[1:]:
        if len(row.cells) == 1 and row.cells[0] in _SECTIONS:
            section = row.cells[0]
        else:
            sections[section].append(row)
    settings = dict(parse_rows(sections[""], _setting))
    entries = [
        replace(row, cells=[word, *row.cells[1:]]) for row in sections["[entries]"] for word in row.cells[0].split("｜")
    ]
    return Model(
        Lexicon(parse_rows(entries, parse_entry), parse_rows(sections["[syntax]"], parse_override)),
        Grammar(settings.get("grammar") == "relaxed", settings.get("quantifier", "")),
        dict(parse_rows(sections["[weights]"], _weight)),
        float(settings.get("threshold", Model.threshold)),
        settings.get("compounds") == "yes",
        parse_rows(sections["[pairs]"], parse_example),
    )


def _setting(row: Row) -> tuple[str, str]:
    row.require("a setting", "its value")
    name, value = row.cells
    if name not in (*_CHOICES, "threshold", "quantifier"):
        raise row.fault(f"{name!r} is not a setting; there are grammar, threshold, compounds and quantifier")
    if value not in _CHOICES.get(name, (value,)):
        raise row.fault(f"expected {' or '.join(_CHOICES[name])}", 1)
    if name == "threshold" and not 0 <= row.number(1) <= 1:
        raise row.fault("expected a probability, from 0 to 1", 1)
    return name, value


def _weight(row: Row) -> tuple[str, float]:
    row.require("a feature", "its weight")
    return row.cells[0], row.number(1)
