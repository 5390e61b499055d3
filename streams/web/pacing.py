"""Requests share the event loop with the stream, so long work is done in slices."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from typing import TypeVar

T = TypeVar("T")

_SLICE_SECONDS = 0.02


async def paced(items: Iterable[T]) -> AsyncIterator[T]:
    """The items, with a turn for the other tasks whenever the work on them has held the loop for a slice."""
    since = time.monotonic()
    for item in items:
        yield item
        if time.monotonic() - since > _SLICE_SECONDS:
            await asyncio.sleep(0)
            since = time.monotonic()
