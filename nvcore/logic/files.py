"""The tables that users write: pairs, lexicons and syntax overrides. Every fault gets its file, line and column."""

import contextlib
import math
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TypeVar

from nvcore.errors import InputError
from nvcore.formats.cells import find_delimiter, split_rows
from nvcore.formats.lines import open_input, read_lines, source_name
from nvcore.logic.categories import Category, parse_category
from nvcore.logic.lexicon import METHODS, SUPPLIED, SUPPLIED_WEIGHT, Entry, Example, fold
from nvcore.logic.notation import NotationError, parse_term
from nvcore.logic.terms import Term

MAX_FAULTS = 20
MAX_WORD = 200
MAX_WEIGHT = 1000

T = TypeVar("T")

_HEADINGS = """
    sentence tokens text clause form formula logical_form logic target word category syntax meaning semantics weight
    method date day time event name constant
    文 条項 論理式 単語 語 範疇 カテゴリ カテゴリー 意味 重み 日付 日 イベント 事象
"""


@dataclass(frozen=True)
class Row:
    source: str
    line: int
    text: str
    cells: Sequence[str]

    def fault(self, problem: str, cell: int = 0, offset: int = 0) -> InputError:
        start = end = 0
        for text in self.cells[: cell + 1]:
            start = max(self.text.find(text, end), end)
            end = start + len(text)
        return InputError(f"{self.source}:{self.line}:{start + offset + 1}: {problem}")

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
    """The rows of a table, without blank lines, `# ` comments and a header. A file without tabs is read as CSV."""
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
        while not cells[-1]:
            cells.pop()
        if not lines[number].startswith("sep="):
            rows.append(Row(source, number, lines[number], cells))
    if margin := min((next(n for n, cell in enumerate(row.cells) if cell) for row in rows), default=0):
        rows = [Row(source, row.line, row.text, row.cells[margin:]) for row in rows]
    return _below_header(rows)


def _delimiter(lines: list[str], *, is_csv: bool) -> str:
    """Forms are full of commas, so only a file that is named .csv is cut at them."""
    delimiter = find_delimiter(lines[:200], is_csv=is_csv, may_be_one_column=False)
    return delimiter if is_csv or delimiter != "," else "\t"


def _below_header(rows: list[Row]) -> list[Row]:
    """A header, where there is one, may have a title above it."""
    headings = _HEADINGS.split()
    for place, row in enumerate(rows[:5]):
        if len(row.cells) > 1:
            is_header = all(fold(cell).replace(" ", "_") in headings for cell in row.cells)
            return [later for later in rows[place:] if later.cells != row.cells] if is_header else rows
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


def read_examples(path: Path | str, encoding: str = "utf-8") -> list[Example]:
    def parse(row: Row) -> Example:
        row.require("a sentence", "its form")
        return Example(tuple(row.cells[0].split()), row.term(1), row.line)

    return parse_rows(read_rows(path, encoding), parse)


def read_overrides(path: Path | str, encoding: str = "utf-8") -> list[tuple[str, Category]]:
    return parse_rows(read_rows(path, encoding), parse_override)
