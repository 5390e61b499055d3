"""Users' sentences for the page, which asks for the same ones every second. They stay in memory for a minute."""

import asyncio
import time
from collections.abc import Iterable
from typing import NamedTuple, Protocol

_FRESH_SECONDS, _KEPT_SECONDS, _WAIT_SECONDS = 30, 60, 2


class ExampleSource(Protocol):
    async def examples(self, spelling: str) -> list[str]:
        """Those that the input still holds, or that `--examples` has kept. It waits a few seconds at most."""


class _Read(NamedTuple):
    time: float
    sentences: list[str]
    sign: object


class Sentences:
    def __init__(self, source: ExampleSource) -> None:
        self._source = source
        self._read: dict[str, _Read] = {}
        self._wanted: dict[str, object] = {}
        self._reading: asyncio.Task[None] | None = None

    async def of(self, words: Iterable[tuple[str, object]], may_wait: bool) -> dict[str, list[str]]:
        """Each word comes with a sign that changes when its examples do. What is not read in time comes next time."""
        signs, now = dict(words), time.monotonic()
        for word, sign in signs.items():
            read = self._read.get(word)
            if sign and (not read or read.sign != sign or now - read.time > _FRESH_SECONDS):
                self._wanted[word] = sign
        if self._wanted and (not self._reading or self._reading.done()):
            self._reading = asyncio.create_task(self._read_wanted())
        if self._reading and may_wait and not self._wanted.keys().isdisjoint(signs):
            await asyncio.wait([self._reading], timeout=_WAIT_SECONDS)
        return {word: self._read[word].sentences if sign and word in self._read else [] for word, sign in signs.items()}

    def expire(self) -> None:
        oldest = time.monotonic() - _KEPT_SECONDS
        self._read = {word: read for word, read in self._read.items() if read.time > oldest}

    def close(self) -> None:
        if self._reading:
            self._reading.cancel()

    async def _read_wanted(self) -> None:
        while self._wanted:
            word, sign = next(iter(self._wanted.items()))
            try:
                sentences = await self._source.examples(word)
                self._read[word] = _Read(time.monotonic(), sentences, sign)
            finally:
                del self._wanted[word]
