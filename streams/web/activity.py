"""How the worker is doing: its throughput, and whether Kafka answers it."""

import time
from collections import deque
from collections.abc import Awaitable, Callable

from aiokafka.errors import KafkaError

from nvcore.errors import NvstreamError

_SAMPLES = 120
_SILENCE_SECONDS = 5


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


class Pulse:
    """The client retries for long before it fails, so a question that stays open for a while counts as unanswered."""

    def __init__(self) -> None:
        self._was_answered = True
        self._asked_at: float | None = None

    @property
    def is_answered(self) -> bool:
        return self._was_answered and (self._asked_at is None or time.monotonic() - self._asked_at < _SILENCE_SECONDS)

    async def take(self, ask: Callable[[], Awaitable[object]]) -> None:
        self._asked_at = time.monotonic()
        try:
            await ask()
            self._was_answered = True
        except (KafkaError, NvstreamError, OSError):
            self._was_answered = False
        self._asked_at = None
