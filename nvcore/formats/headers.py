"""Finds a column by the name that a user gives it."""

import unicodedata
from collections.abc import Sequence

from nvcore.errors import InputError

_NAMES_SHOWN = 20


def comparable(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().strip('"').casefold()


def place_of(name: str, header: Sequence[str]) -> int:
    """Width and case count only where they tell two columns apart."""
    places = [at for at, cell in enumerate(header) if cell == name]
    places = places or [at for at, cell in enumerate(header) if comparable(cell) == comparable(name)]
    if len(places) > 1:
        raise InputError(f"the header has {len(places)} columns named {name!r}; rename all but one")
    if not places:
        raise no_column(name, header)
    return places[0]


def no_column(name: str, header: Sequence[str]) -> InputError:
    shown = ", ".join(repr(cell[:40]) for cell in header[:_NAMES_SHOWN])
    return InputError(f"no column {name!r}: the header has {shown}{', ...' if len(header) > _NAMES_SHOWN else ''}")
