"""The headers that the worker adds, and the form of a dead letter."""

from dataclasses import dataclass
from typing import Self

import msgspec
from aiokafka import ConsumerRecord

from streams.kafka.publisher import Outgoing
from streams.kafka.record_batches import STUB_BYTES, CutShort

SOURCE = "nvstream-source"  # TOPIC:PARTITION:OFFSET of the input
CAUSE = "nvstream-cause"
TIMESTAMP = "nvstream-timestamp"  # the input's, in milliseconds; a letter's own is the time of refusal
TRUNCATED = "nvstream-truncated"  # the size of a value that the dead-letter topic could not hold whole

LONGEST_CAUSE = 1000


def source_prefix(record: ConsumerRecord) -> bytes:
    return f"{record.topic}:{record.partition}:".encode()


def source_of(record: ConsumerRecord) -> bytes:
    return b"%b%d" % (source_prefix(record), record.offset)


def _own_headers(record: ConsumerRecord, cause: str) -> list[tuple[str, bytes]]:
    wording = cause[:LONGEST_CAUSE].encode(errors="backslashreplace")
    return [(SOURCE, source_of(record)), (CAUSE, wording), (TIMESTAMP, b"%d" % record.timestamp)]


def dead_letter(record: ConsumerRecord, cause: str) -> Outgoing:
    if record.headers and isinstance(record.headers[0][0], CutShort):
        return Outgoing(None, record.value, [*_own_headers(record, cause), (TRUNCATED, record.headers[0][1])])
    headers = [(str(name), value) for name, value in record.headers]  # aiokafka writes no subclass, such as NonUtf8Name
    return Outgoing(record.key, record.value, [*headers, *_own_headers(record, cause)])


def stub_letter(record: ConsumerRecord, cause: str) -> Outgoing:
    """A letter that only points at a record too large for the dead-letter topic."""
    value = record.value or b""
    return Outgoing(None, value[:STUB_BYTES], [*_own_headers(record, cause), (TRUNCATED, b"%d" % len(value))])


@dataclass(frozen=True)
class DeadLetter:
    """A record of the dead-letter topic, read back."""

    original: Outgoing
    source: str
    cause: str
    truncated: bool

    @classmethod
    def read(cls, record: ConsumerRecord) -> Self:
        names = [name for name, _ in record.headers]
        # Ours come last, and the input may have had some of the same names.
        first = max((at for at, name in enumerate(names) if name == SOURCE), default=len(names))
        own = {name: (value or b"").decode(errors="replace") for name, value in record.headers[first:]}
        timestamp = own.get(TIMESTAMP, "")
        original = Outgoing(
            record.key, record.value, record.headers[:first], int(timestamp) if timestamp.isdecimal() else None
        )
        return cls(original, own.get(SOURCE, ""), own.get(CAUSE, ""), TRUNCATED in own)

    def as_json(self) -> bytes:
        """The letter for a person to read. Bytes that are not UTF-8 are shown as escapes."""
        key, value = (
            None if part is None else part.decode(errors="backslashreplace")
            for part in (self.original.key, self.original.value)
        )
        return msgspec.json.encode({"cause": self.cause, "source": self.source, "key": key, "value": value})

    @property
    def topic(self) -> str:
        """The topic that the original was on."""
        return self.source.partition(":")[0]

    @property
    def partition(self) -> int:
        """The partition that the original was on."""
        number = self.source.rpartition(":")[0].rpartition(":")[2]
        return int(number) if number.isdecimal() else 0
