"""Finds the header of a table, and the columns that it names."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from nvcore.errors import InputError

Heading = Callable[[str], object]  # whether a cell names the column

_NAMES_SHOWN = 20
_DECORATION = re.compile(r"[\s_\-]|\(.*\)")  # Word A, word_a, 件数 (2026)


class Header(NamedTuple):
    row: int
    places: list[int]  # of each heading's column, or -1


def named(name: str) -> Heading:
    """A name that the user gives, in any width and letter case."""
    return lambda cell: comparable(cell) == comparable(name)


def known(pattern: str) -> Heading:
    """The names that people give to a column that we know."""
    return lambda cell: re.fullmatch(pattern, _DECORATION.sub("", comparable(cell)))


def find_header(
    rows: Iterable[Sequence[str]],
    headings: Sequence[Heading],
    is_enough: Callable[[Header], bool] = lambda header: -1 not in header.places,
) -> Header | None:
    """The first row that names enough of the columns, by default all. Titles may stand above it."""
    for row, cells in enumerate(rows):
        places = [next((at for at, cell in enumerate(cells) if is_its_name(cell)), -1) for is_its_name in headings]
        if is_enough(header := Header(row, places)):
            return header
    return None


def comparable(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().strip('"').casefold()


def place_of(name: str, header: Sequence[str]) -> int:
    """Width and case count only where they tell two columns apart."""
    places = [at for at, cell in enumerate(header) if cell == name]
    places = places or [at for at, cell in enumerate(header) if named(name)(cell)]
    if len(places) > 1:
        raise InputError(f"the header has {len(places)} columns named {name!r}; rename all but one")
    if not places:
        raise no_column(name, header)
    return places[0]


def added_columns(names: Sequence[str], suffixes: Sequence[str], header: Sequence[str]) -> list[str]:
    added = [name + suffix for name in names for suffix in suffixes]
    if taken := [name for name in added if name in header]:
        raise InputError(f"the table already has a column {taken[0]}; remove or rename it")
    return added


def no_column(name: str, header: Sequence[str]) -> InputError:
    shown = ", ".join(repr(cell[:40]) for cell in header[:_NAMES_SHOWN])
    return InputError(f"no column {name!r}: the header has {shown}{', ...' if len(header) > _NAMES_SHOWN else ''}")
