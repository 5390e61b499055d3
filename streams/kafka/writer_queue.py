"""A queue for the lexicon's writers, so that one with a large batch is not for ever overtaken by quicker ones.

A writer that has just lost a race appends a claim: a record that every reader ignores, with its name as the key. The
others hold back until its next record is accepted, or its time is up. This is only courtesy: compare-and-set alone
keeps the lexicon sound, whatever the clocks say and whoever ignores the queue.
"""

import time
from collections.abc import Callable

from aiokafka import ConsumerRecord

from nvcore.lexicon.records import LOG_FORMAT, Record, encode_record
from streams.kafka.publisher import Outgoing

HEADER = "nvstream-turn"  # how many seconds the claim is for; 0 withdraws it
LONGEST_TURN = 8


def claim(writer: bytes, seconds: int) -> Outgoing:
    never_current = Record(format=LOG_FORMAT, id="turn", base=-1)
    return Outgoing(writer, encode_record(never_current), [(HEADER, b"%d" % seconds)])


class WriterQueue:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._waiting: dict[bytes, int] = {}  # writer -> seconds, first come first
        self._since = 0.0  # when the first one's turn began

    def __contains__(self, writer: bytes) -> bool:
        return writer in self._waiting

    def note(self, message: ConsumerRecord, accepted: bool) -> None:
        """Hear of the log's next record."""
        asked = dict(message.headers).get(HEADER)
        if not accepted and asked is None:
            return
        first = self.first()
        self._waiting.pop(message.key, None)
        if asked and asked.isdigit() and int(asked):
            self._waiting[message.key] = min(int(asked), LONGEST_TURN)
        if first in (None, message.key):
            self._since = self._clock()

    def first(self) -> bytes | None:
        """Whose turn it is."""
        while self._waiting:
            writer, seconds = next(iter(self._waiting.items()))
            if self._clock() < self._since + seconds:
                return writer
            self._since += self._waiting.pop(writer)
        return None

    def clear(self) -> None:
        self._waiting.clear()
