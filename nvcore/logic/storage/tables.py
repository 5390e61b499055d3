"""The tables that users write: pairs, lexicons and syntax overrides. Every fault gets its file, line and column."""

import contextlib
import math
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TypeVar

from nvcore.errors import InputError
from nvcore.formats.cells import find_delimiter, split_rows
from nvcore.formats.headers import Header, find_header, known
from nvcore.formats.lines import open_input, read_lines, source_name
from nvcore.logic.calculus.notation import NotationError, parse_term
from nvcore.logic.calculus.terms import Term
from nvcore.logic.grammar.categories import Category, parse_category
from nvcore.logic.grammar.lexicon import METHODS, SUPPLIED, SUPPLIED_WEIGHT, Entry, Example, fold

MAX_FAULTS = 20
MAX_WORD = 200
MAX_WEIGHT = 1000

T = TypeVar("T")

_HEADINGS = {
    "sentence": "sentences?|tokens|text|clauses?|文|条項",
    "form": "(logical)?form|formula|logic|target|論理式",
    "word": "words?|単語|語",
    "category": "category|syntax|範疇|カテゴリー?",
    "meaning": "meaning|semantics|意味",
    "weight": "weight|重み",
    "method": "method",
    "date": "date|day|time(stamp)?|日付|日時?",
    "event": "event|act(ion)?|イベント|事象",
    "constant": "constant",
    "name": "name|realm",
}
_OPTIONAL = ("weight", "method")
ENTRY_COLUMNS = ("word", "category", "meaning", *_OPTIONAL)


@dataclass(frozen=True)
class Row:
    source: str
    line: int
    cells: Sequence[str]
    starts: Sequence[int]  # where in the line each cell begins

    def fault(self, problem: str, cell: int = 0, offset: int = 0) -> InputError:
        return InputError(f"{self.source}:{self.line}:{self.starts[cell] + offset + 1}: {problem}")

    def select(self, positions: Iterable[int]) -> "Row":
        """These cells in this order, without empty ones at the end."""
        chosen = [(self.cells[n], self.starts[n]) if 0 <= n < len(self.cells) else ("", 0) for n in positions]
        while len(chosen) > 1 and not chosen[-1][0]:
            chosen.pop()
        return Row(self.source, self.line, [cell for cell, _ in chosen], [start for _, start in chosen])

    def require(self, *columns: str, optional: int = 0) -> None:
        if not len(columns) <= len(self.cells) <= len(columns) + optional or not all(self.cells[: len(columns)]):
            filled = sum(map(bool, self.cells))
            problem = f"expected {', '.join(columns[:-1])} and {columns[-1]} with a tab between them"
            raise self.fault(f"{problem}, but found {filled} column{'s' * (filled != 1)}")

    def term(self, cell: int) -> Term:
        return self._parsed(cell, parse_term)

    def category(self, cell: int) -> Category:
        return self._parsed(cell, parse_category)

    def word(self, cell: int) -> str:
        if len(word := " ".join(fold(self.cells[cell]).split())) > MAX_WORD or not word:
            raise self.fault(f"a word has 1 to {MAX_WORD} characters", cell)
        return word

    def number(self, cell: int) -> float:
        with contextlib.suppress(ValueError):
            if math.isfinite(number := float(fold(self.cells[cell]))) and abs(number) <= MAX_WEIGHT:
                return number
        raise self.fault(f"expected a number from -{MAX_WEIGHT} to {MAX_WEIGHT}, such as 0.5", cell)

    def _parsed(self, cell: int, parse: Callable[[str], T]) -> T:
        try:
            return parse(unicodedata.normalize("NFKC", self.cells[cell]))
        except NotationError as error:
            raise self.fault(error.problem, cell, error.offset) from None


def read_rows(
    path: Path | str, encoding: str = "utf-8", *, tabs_only: bool = False, on_blank: Callable[[int], None] | None = None
) -> list[Row]:
    """The rows of a table, without blank lines and `# ` comments. A file without tabs may be CSV."""
    source, lines = source_name(path), {}
    with open_input(path) as stream:
        for number, line in chain.from_iterable(read_lines(stream, encoding)):
            if isinstance(line, InputError):
                raise InputError(f"{source}:{number}: {line}")
            if on_blank and not line.strip():
                on_blank(number)
            if line.partition(" ")[0].strip() != "#":
                lines[number] = line
    delimiter = "\t"
    if not tabs_only and not any("\t" in line for line in lines.values()):
        delimiter = _delimiter(list(lines.values()), is_csv=Path(path).suffix.lower() == ".csv")
    rows = []
    for number, cells in split_rows(lines.items(), delimiter):
        if isinstance(cells, InputError):
            raise InputError(f"{source}:{number}: {cells}")
        if not lines[number].startswith("sep="):
            rows.append(Row(source, number, cells, list(_starts(lines[number], cells))))
    margin = min((next(n for n, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [row.select(range(margin, len(row.cells))) for row in rows]


def _starts(line: str, cells: Sequence[str]) -> Iterator[int]:
    end = 0
    for cell in cells:
        yield (start := max(line.find(cell, end), end))
        end = start + len(cell)


def _delimiter(lines: list[str], *, is_csv: bool) -> str:
    """Forms are full of commas, so only a file that is named .csv is cut at them."""
    delimiter = find_delimiter(lines[:200], is_csv=is_csv, may_be_one_column=False)
    return delimiter if is_csv or delimiter != "," else "\t"


def in_columns(rows: list[Row], *columns: str) -> list[Row]:
    """The rows below a header, if there is one, with the columns that it names in this order and no others."""

    def is_enough(header: Header) -> bool:
        return all(place >= 0 or column in _OPTIONAL for column, place in zip(columns, header.places, strict=True))

    if header := find_header((row.cells for row in rows[:5]), [known(_HEADINGS[each]) for each in columns], is_enough):
        return [row.select(header.places) for row in rows[header.row :] if row.cells != rows[header.row].cells]
    return rows


def parse_rows(rows: Sequence[Row], parse: Callable[[Row], T]) -> list[T]:
    """Parse every row, so that one error can list all the faults."""
    results, faults = [], []
    for row in rows:
        try:
            results.append(parse(row))
        except InputError as error:
            faults.append(str(error))
    if faults:
        more = [f"and {len(faults) - MAX_FAULTS} more"] if len(faults) > MAX_FAULTS else []
        raise InputError("\n".join(faults[:MAX_FAULTS] + more))
    return results


def parse_entry(row: Row) -> Entry:
    row.require("a word", "a category", "a meaning", optional=2)
    word, category, meaning = row.word(0), row.category(1), row.term(2)
    weight = row.number(3) if any(row.cells[3:4]) else SUPPLIED_WEIGHT
    method = row.cells[4] if len(row.cells) > 4 else SUPPLIED
    if method not in METHODS:
        raise row.fault(f"expected the method, one of {', '.join(METHODS)}", 4)
    return Entry(word, category, meaning, weight, method)


def parse_override(row: Row) -> tuple[str, Category]:
    row.require("a word", "a category")
    return row.word(0), row.category(1)


def parse_example(row: Row) -> Example:
    row.require("a sentence", "its form")
    return Example(tuple(row.cells[0].split()), row.term(1), row.line)


def read_examples(path: Path | str, encoding: str = "utf-8") -> list[Example]:
    return parse_rows(in_columns(read_rows(path, encoding), "sentence", "form"), parse_example)


def read_overrides(path: Path | str, encoding: str = "utf-8") -> list[tuple[str, Category]]:
    return parse_rows(in_columns(read_rows(path, encoding), "word", "category"), parse_override)
