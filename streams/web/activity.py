"""What the worker has done lately: its newest events and its throughput."""

import heapq
import time
from collections import defaultdict, deque
from itertools import count, islice

from nvcore.lexicon.records import Event, Record

MAX_EVENTS = 1000
_SAMPLES = 120


class RecentEvents:
    """Kept by source, so that a burst of width foldings cannot push out the classifier's few findings."""

    def __init__(self) -> None:
        self._by_source: dict[str, deque[tuple[int, Event]]] = defaultdict(lambda: deque(maxlen=MAX_EVENTS))
        self._order = count()

    def add(self, record: Record) -> None:
        for event in record.events:
            if event.type != "suggested":
                self._by_source[event.source].append((next(self._order), event))

    def newest(self, limit: int, source: str | None = None) -> list[Event]:
        chosen = [reversed(events) for name, events in self._by_source.items() if source in (None, name)]
        return [event for _, event in islice(heapq.merge(*chosen, reverse=True), limit)]


class Throughput:
    """Documents a second between one sample and the next, oldest first."""

    def __init__(self) -> None:
        self.rates: deque[float] = deque(maxlen=_SAMPLES)
        self._last: tuple[float, int] | None = None

    def sample(self, documents: int) -> None:
        now = time.monotonic()
        if self._last:
            self.rates.append(round((documents - self._last[1]) / (now - self._last[0]), 1))
        self._last = now, documents
