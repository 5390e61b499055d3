"""Unpacks fetched batches a little at a time, since a few compressed kilobytes can hold gigabytes.

It also reads what Kafka stores and aiokafka raises on: a header name that is not UTF-8, or an emptied marker.
"""

import gzip
import io
import math
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import lz4.frame
import zstandard
from aiokafka.codec import snappy_decode
from aiokafka.record.default_records import DefaultRecord, DefaultRecordBatch
from aiokafka.record.memory_records import MemoryRecords
from aiokafka.record.util import decode_varint

POLL_BYTES = 4 * 1024 * 1024
LARGEST_INPUT = 32 * 1024 * 1024
MOST_HEADERS = 100_000
STUB_BYTES = 256

_WHOLE_BYTES = 1024 * 1024  # a batch up to this size is unpacked at once
_FRAME = struct.Struct(">qi")  # a batch's first offset, and the size of the rest
_HEAD = struct.Struct(">q13xh4xqq14xi")  # first offset, attributes, first and last timestamp, count
_FORMAT_AT, _CODEC_AT = 16, 22
_CODEC_BITS, _APPEND_TIME_BIT = 0b111, 0b1000
_NO_ABORT = DefaultRecord(0, 0, 0, b"\0\0\0\1", None, [])  # the key of a commit marker
_OPENERS: list[Callable[[io.BytesIO], Any]] = [
    lambda packed: packed,
    gzip.open,
    lambda packed: io.BytesIO(snappy_decode(packed.read())),  # it has no streaming form, and shrinks 22 times at most
    lz4.frame.open,
    lambda packed: io.BufferedReader(zstandard.open(packed)),
]


class NonUtf8Name(str):
    """A header's name, with escapes for its bytes that are not UTF-8."""


class CutShort(str):
    """The one header of a record that was too large to hold. Its name is the cause, and its value the value's size."""


@dataclass
class Poll:
    """One call for records. It ends once `room` bytes are unpacked, and the next one goes on from there."""

    cuts_short: bool = False  # past the limits of the input, a record has only the first bytes of its value
    room: float = POLL_BYTES


current_poll: ContextVar[Poll] = ContextVar("current_poll")


def poll() -> Poll:
    return current_poll.get(None) or Poll(room=math.inf)


class TolerantRecords:
    """Stands in for aiokafka's reader of a fetched partition, which still does the work wherever it can."""

    def __init__(self, data: bytes) -> None:
        self._data, self._end = data, 0
        self._records = MemoryRecords(data)
        self.has_next, self.size_in_bytes = self._records.has_next, self._records.size_in_bytes

    def next_batch(self) -> Any:
        batch, start = self._records.next_batch(), self._end
        self._end += _FRAME.size + _FRAME.unpack_from(self._data, start)[1]
        is_legacy = self._data[start + _FORMAT_AT] < 2  # written before Kafka 0.11
        return batch if is_legacy else _Batch(batch, self._data[start : self._end])


class _Batch:
    __slots__ = ("_batch", "_data")

    def __init__(self, batch: Any, data: bytes) -> None:
        self._batch, self._data = batch, data

    def __getattr__(self, name: str) -> Any:
        return getattr(self._batch, name)

    def __next__(self) -> Any:
        """A transaction's marker. Compaction removes it with the last of the transaction's records."""
        return next(self._batch, _NO_ABORT)

    def __iter__(self) -> Iterator[Any]:
        if len(body := self._body().read(_WHOLE_BYTES)) < _WHOLE_BYTES:
            head = bytearray(self._data[: _HEAD.size])
            head[_CODEC_AT] &= ~_CODEC_BITS
            with suppress(UnicodeDecodeError):
                records = list(DefaultRecordBatch(bytes(head) + body))
                poll().room -= len(body)
                return iter(records)
        return _records(self._data, _Fields(self._body()))

    def _body(self) -> Any:
        packed = self._data[_HEAD.size :]
        return _OPENERS[self._data[_CODEC_AT] & _CODEC_BITS if packed else 0](io.BytesIO(packed))


class _Fields:
    """Reads the numbers and byte strings of a stream, and holds little more of it than it is asked for."""

    _CHUNK_BYTES, _LONGEST_NUMBER = 64 * 1024, 10

    def __init__(self, stream: Any) -> None:
        self._stream, self._chunk, self._at, self._passed = stream, bytearray(), 0, 0

    @property
    def position(self) -> int:
        return self._passed + self._at

    def number(self) -> int:
        if len(self._chunk) - self._at < self._LONGEST_NUMBER:
            self._chunk = self._chunk[self._at :] + self._stream.read(self._CHUNK_BYTES)
            self._passed, self._at = self.position, 0
        number, self._at = decode_varint(self._chunk, self._at)
        return int(number)

    def field(self) -> bytes | None:
        return None if (size := self.number()) < 0 else self.take(size)

    def take(self, size: int) -> bytes:
        taken = bytes(self._chunk[self._at : self._at + size])
        self._at += len(taken)
        if missing := size - len(taken):
            self._passed += missing
            taken += self._stream.read(missing)
        return taken

    def skip_to(self, position: int) -> None:
        while self.position < position:
            self.take(min(position - self.position, _WHOLE_BYTES))


def _records(batch: bytes, body: _Fields) -> Iterator[DefaultRecord]:
    first, attributes, earliest, latest, count = _HEAD.unpack_from(batch)
    stamped = int(bool(attributes & _APPEND_TIME_BIT))
    for _ in range(count):
        size, now = body.number(), poll()
        end = body.position + size
        body.take(1)  # attributes, of which there are none
        later, place = body.number(), body.number()
        content = _stub(body, size) if now.cuts_short and size > LARGEST_INPUT else _content(body, now.cuts_short)
        body.skip_to(end)
        now.room -= size
        yield DefaultRecord(first + place, latest if stamped else earliest + later, stamped, *content)


_Content = tuple[bytes | None, bytes | None, list[tuple[str, bytes | None]]]


def _content(body: _Fields, cuts_short: bool) -> _Content:
    key, value, count = body.field(), body.field(), body.number()
    if cuts_short and count > MOST_HEADERS:
        cause = CutShort(f"the record has {count:,} headers: the limit is {MOST_HEADERS:,}")
        return None, (value or b"")[:STUB_BYTES], [(cause, b"%d" % len(value or b""))]
    return key, value, [(_name(body.field() or b""), body.field()) for _ in range(count)]


def _stub(body: _Fields, size: int) -> _Content:
    body.skip_to(body.number() + body.position)  # the key
    length = max(0, body.number())
    cause = CutShort(f"the record is too large: it has {size:,} bytes with its key and headers; split the document")
    return None, body.take(min(length, STUB_BYTES)), [(cause, b"%d" % length)]


def _name(raw: bytes) -> str:
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return NonUtf8Name(raw.decode(errors="backslashreplace"))
