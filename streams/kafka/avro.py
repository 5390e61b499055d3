"""Turns Avro values into JSON.

fastavro reads the schemas. Its reader of values knows no limit on size or depth, and a few bytes can stand for billions
of nulls. It also refuses a whole value for one odd date, and changes how decimals, floats and UUIDs are written.
"""

import json
import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

import fastavro
import msgspec
import numpy as np
from fastavro.read import LOGICAL_READERS

from nvcore.errors import InputError
from nvcore.formats.limits import MAX_NESTING, MAX_RECORD_BYTES, too_deep

# As JSON a value may have this many bytes, and so many more for each of its own. That also bounds the time for a batch.
FREE_BYTES, GROWTH = 16 * 1024, 100

_LOGICAL = "nvstreamLogicalType"  # under another name, or fastavro would refuse a schema with an invalid one
_MOST_DIGITS = 1000
_DAY = {"time-millis": 86_400_000, "time-micros": 86_400_000_000}
_encode = msgspec.json.Encoder().encode


class AvroReader:
    """`schemas` are the definitions that the last one refers to, and then that one."""

    def __init__(self, schemas: Sequence[str]) -> None:
        self._named: dict[str, Any] = {}
        try:
            for text in schemas:
                self._schema = fastavro.parse_schema(json.loads(text, object_hook=_unchecked), self._named)
        except Exception as error:  # fastavro raises many kinds, with no base in common
            raise InputError(f"invalid Avro schema: {error!r}") from None

    def __call__(self, payload: bytes) -> bytes:
        value = _Value(payload, self._named)
        try:
            value.write(self._schema, 0)
        except InputError:
            raise
        except (IndexError, TypeError, ValueError) as error:
            raise InputError(f"invalid Avro: the value does not fit its schema ({error})") from None
        if value.at < len(payload):
            raise InputError("invalid Avro: the value is longer than its schema says")
        return bytes(value.json)


def _unchecked(schema: dict[str, Any]) -> dict[str, Any]:
    return {_LOGICAL if name == "logicalType" else name: value for name, value in schema.items() if name != "default"}


class _Value:
    """Writes JSON as it reads, so that it holds nothing else and can stop at the limit."""

    def __init__(self, payload: bytes, named: dict[str, Any]) -> None:
        self.json, self.at = bytearray(), 0
        self._payload, self._named = payload, named
        self._limit = min(MAX_RECORD_BYTES, FREE_BYTES + GROWTH * len(payload))

    def write(self, schema: Any, depth: int) -> None:
        while type(schema) is list:
            schema = self._one_of(schema)
        if type(schema) is str:
            schema = self._named.get(schema, schema)
        kind = schema if type(schema) is str else schema["type"]
        if kind in ("record", "error", "array", "map"):
            self._write_members(kind, schema, depth + 1)
        else:
            plain = self._plain(kind, schema)
            self.json += _encode(_logical(plain, schema) if kind is not schema and _LOGICAL in schema else plain)
        if len(self.json) > self._limit:
            raise self._too_large()

    def _write_members(self, kind: str, schema: Any, depth: int) -> None:
        if depth > MAX_NESTING:
            raise too_deep()
        written, start = self.json, len(self.json)
        if kind == "array":
            for _ in self._items():
                written += b","
                self.write(schema["items"], depth)
        elif kind == "map":
            for _ in self._items():
                written += b",%b:" % _encode(self._plain("string", None))
                self.write(schema["values"], depth)
        else:
            for field in schema["fields"]:
                written += b",%b:" % _encode(field["name"])
                self.write(field["type"], depth)
        written[start : start + 1] = b"[" if kind == "array" else b"{"  # in place of the first comma, if there is one
        written += b"]" if kind == "array" else b"}"

    def _items(self) -> Iterator[int]:
        while count := self._long():
            if count < 0:  # the block's size follows
                self._long()
            if len(self.json) + 2 * abs(count) > self._limit:
                raise self._too_large()
            yield from range(abs(count))

    def _plain(self, kind: str, schema: Any) -> Any:
        match kind:
            case "string":
                return self._take(self._long()).decode()
            case "null":
                return None
            case "int" | "long":
                return self._long()
            case "boolean":
                return self._take(1) != b"\0"
            case "double":
                return struct.unpack("<d", self._take(8))[0]
            case "float":  # with the fewest digits that give these 32 bits
                return float(str(np.frombuffer(self._take(4), "<f4")[0]))
            case "enum":
                return self._one_of(schema["symbols"])
            case _:
                return self._take(int(schema["size"]) if kind == "fixed" else self._long())

    def _one_of(self, choices: list[Any]) -> Any:
        if not 0 <= (index := self._long()) < len(choices):
            raise ValueError(f"it names choice {index} of {len(choices)}")
        return choices[index]

    def _long(self) -> int:
        number = shift = 0
        while (byte := self._payload[self.at]) > 0x7F:
            number, shift, self.at = number | (byte & 0x7F) << shift, shift + 7, self.at + 1
            if shift > 63:
                raise ValueError("a number has over 64 bits")
        number, self.at = number | byte << shift, self.at + 1
        return (number >> 1) ^ -(number & 1)

    def _take(self, size: int) -> bytes:
        if not 0 <= size <= len(self._payload) - self.at:
            raise ValueError(f"it has no {size:,} more bytes")
        self.at += size
        return self._payload[self.at - size : self.at]

    def _too_large(self) -> InputError:
        return InputError(
            f"the record is too large as JSON: the limit for {len(self._payload):,} bytes of Avro is {self._limit:,}"
        )


def _logical(data: Any, schema: Any) -> Any:
    """As Avro prescribes, a logical type that is invalid leaves the plain value. So does one that cannot hold it."""
    name = schema[_LOGICAL]
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        if type(data) is int and (name not in _DAY or 0 <= data < _DAY[name]):
            return LOGICAL_READERS[f"{schema['type']}-{name}"](data, schema, None)
        scale, precision = schema.get("scale", 0), schema["precision"]
        is_valid = name == "decimal" and type(scale) is int and 0 <= scale <= precision <= _MOST_DIGITS and precision
        if is_valid and type(data) is bytes and len(data) <= _MOST_DIGITS:
            return format(Decimal(f"{int.from_bytes(data, signed=True)}E-{scale}"), "f")
    return data
