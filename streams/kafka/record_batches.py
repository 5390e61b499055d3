"""Reads batches that Kafka stores and aiokafka raises on: a header name that is not UTF-8, or an emptied marker."""

import struct
from collections.abc import Callable, Iterator
from typing import Any

from aiokafka import codec
from aiokafka.record.default_records import DefaultRecord
from aiokafka.record.memory_records import MemoryRecords
from aiokafka.record.util import decode_varint

_FRAME = struct.Struct(">qi")  # a batch's first offset, and the size of the rest
_HEAD = struct.Struct(">q13xh4xqq14xi")  # first offset, attributes, first and last timestamp, count
_NO_ABORT = DefaultRecord(0, 0, 0, b"\0\0\0\1", None, [])  # the key of a commit marker
_CODEC_BITS, _APPEND_TIME_BIT = 0b111, 0b1000
_DECODERS: list[Callable[[bytes], bytes]] = [
    bytes,
    codec.gzip_decode,
    codec.snappy_decode,
    codec.lz4_decode,
    codec.zstd_decode,
]


class NonUtf8Name(str):
    """A header's name, with escapes for its bytes that are not UTF-8."""


class TolerantRecords:
    """Stands in for aiokafka's reader of a fetched partition, which still does the work wherever it can."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._records = MemoryRecords(data)
        self.has_next, self.size_in_bytes = self._records.has_next, self._records.size_in_bytes

    def next_batch(self) -> Any:
        batch = self._records.next_batch()
        return _Batch(batch, self._data)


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
        try:
            return iter(list(self._batch))
        except UnicodeDecodeError:
            return _parse(_batch_at(self._data, self._batch.base_offset))


def _batch_at(data: bytes, offset: int) -> bytes:
    start = 0
    while True:
        first, size = _FRAME.unpack_from(data, start)
        end = start + _FRAME.size + size
        if first == offset:
            return data[start:end]
        start = end


def _parse(batch: bytes) -> Iterator[DefaultRecord]:
    first, attributes, earliest, latest, count = _HEAD.unpack_from(batch)
    body = _Cursor(_DECODERS[attributes & _CODEC_BITS](batch[_HEAD.size :]))
    stamped = int(bool(attributes & _APPEND_TIME_BIT))
    for _ in range(count):
        _size, _attributes, later, place = (body.number() for _ in range(4))
        key, value = body.field(), body.field()
        headers = [(_name(body.field() or b""), body.field()) for _ in range(body.number())]
        yield DefaultRecord(first + place, latest if stamped else earliest + later, stamped, key, value, headers)


def _name(raw: bytes) -> str:
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return NonUtf8Name(raw.decode(errors="backslashreplace"))


class _Cursor:
    def __init__(self, data: bytes) -> None:
        self._data, self._at = bytearray(data), 0

    def number(self) -> int:
        number, self._at = decode_varint(self._data, self._at)
        return int(number)

    def field(self) -> bytes | None:
        if (size := self.number()) < 0:
            return None
        self._at += size
        return bytes(self._data[self._at - size : self._at])
