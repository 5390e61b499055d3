"""Requests share the event loop with the stream, so long work is done in slices."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")

_SLICE_SECONDS = 0.02
_CHUNK = 2000


async def paced(items: Iterable[T]) -> AsyncIterator[T]:
    """The items, with a turn for the other tasks whenever the work on them has held the loop for a slice."""
    since = time.monotonic()
    for item in items:
        yield item
        if time.monotonic() - since > _SLICE_SECONDS:
            await asyncio.sleep(0)
            since = time.monotonic()


async def sift(items: Sequence[T], is_wanted: Callable[[T], bool]) -> list[T]:
    """`filter`, for a test so quick that reading the clock after each item would cost more."""
    kept: list[T] = []
    async for start in paced(range(0, len(items), _CHUNK)):
        kept += filter(is_wanted, items[start : start + _CHUNK])
    return kept
