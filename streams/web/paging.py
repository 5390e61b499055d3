"""The part of a list that a request asks for."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self, TypeVar

from nvcore.errors import InputError
from nvcore.text.folding import fold

T = TypeVar("T")

MAX_ENTRIES = 10_000


class Page(NamedTuple):
    offset: int
    limit: int
    search: str
    pattern: re.Pattern[str]

    @classmethod
    def asked(cls, query: Mapping[str, str]) -> Self:
        search = query.get("search", "").strip()
        pattern = re.compile("|".join(map(re.escape, {search, fold(search)} - {""})), re.IGNORECASE)
        limit = min(_number(query, "limit", 100, range(1, 10**6)), MAX_ENTRIES)
        return cls(_number(query, "offset", 0, range(10**9)), limit, search, pattern)

    def finds(self, *words: str) -> bool:
        return any(map(self.pattern.search, words))

    def of(self, entries: Sequence[T]) -> Sequence[T]:
        return entries[self.offset : self.offset + self.limit]


def _number(query: Mapping[str, str], name: str, default: int, allowed: range) -> int:
    text = query.get(name, str(default))
    if not (text.isdecimal() and len(text) < 20 and int(text) in allowed):
        raise InputError(f"{name} must be a number from {allowed[0]} to {allowed[-1]}")
    return int(text)
