"""Turns Avro values into JSON."""

import io
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

import fastavro
import msgspec
import numpy as np
from fastavro import _read_py
from fastavro.read import LOGICAL_READERS

from nvcore.errors import InputError
from nvcore.formats.limits import too_deep

_OWN = "nvstream"  # the logical type that leads to `_value`
_MOST_DIGITS = 1000
_DAY = {"time-millis": 86_400_000, "time-micros": 86_400_000_000}


class AvroReader:
    """`schemas` are the definitions that the last one refers to, and then that one."""

    def __init__(self, schemas: Sequence[str]) -> None:
        named: dict[str, Any] = {}
        try:
            for number, text in enumerate(schemas):  # only a record remembers the definitions, and a union does not
                field = {"name": "value", "type": _with_own_readers(msgspec.json.decode(text))}
                wrapper = {"type": "record", "name": f"_nvstream{number}", "fields": [field]}
                self._schema: Any = fastavro.parse_schema(wrapper, named)
        except Exception as error:  # fastavro raises many kinds, with no base in common
            raise InputError(f"invalid Avro schema: {error!r}") from None
        # The compiled reader does not count its depth, so one long linked list would end the process.
        is_deep = _is_recursive(self._schema, named, ())
        self._read: Any = _read_py.schemaless_reader if is_deep else fastavro.schemaless_reader

    def __call__(self, payload: bytes) -> bytes:
        stream = io.BytesIO(payload)
        try:
            encoded = msgspec.json.encode(self._read(stream, self._schema, None)["value"])
        except RecursionError:
            raise too_deep() from None
        except Exception as error:
            raise InputError(f"invalid Avro: the value does not fit its schema ({error!r})") from None
        if stream.tell() < len(payload):
            raise InputError("invalid Avro: the value is longer than its schema says")
        return encoded


def _with_own_readers(schema: Any) -> Any:
    """fastavro refuses a whole value for one odd date, and changes how decimals, floats and UUIDs are written."""
    if isinstance(schema, list):
        return list(map(_with_own_readers, schema))
    if not isinstance(schema, dict):
        return {"type": "float", "logicalType": _OWN} if schema == "float" else schema
    own = {name: value for name, value in schema.items() if name not in ("default", "logicalType")}
    if schema.get("type") == "float" and "name" not in schema:
        return own | {"logicalType": _OWN}
    own |= {name: _with_own_readers(own[name]) for name in ("type", "fields", "items", "values") if name in own}
    if "logicalType" in schema and own["type"] in ("int", "long", "bytes", "fixed"):
        own |= {"logicalType": _OWN, _OWN: schema["logicalType"]}
    return own


def _value(data: Any, schema: Any, _reader_schema: object = None) -> Any:
    """As Avro prescribes, a logical type that is invalid leaves the plain value. So does one that cannot hold it."""
    if schema["type"] == "float":
        return float(str(np.float32(data)))  # the fewest digits that give these 32 bits
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        if schema[_OWN] in _DAY and not 0 <= data < _DAY[schema[_OWN]]:
            return data
        if schema[_OWN] != "decimal":
            return LOGICAL_READERS[f"{schema['type']}-{schema[_OWN]}"](data, schema, None)
        scale, precision = schema.get("scale", 0), schema["precision"]
        if type(scale) is int and 0 <= scale <= precision <= _MOST_DIGITS and precision and len(data) <= _MOST_DIGITS:
            return format(Decimal(f"{int.from_bytes(data, signed=True)}E-{scale}"), "f")
    return data


LOGICAL_READERS.update({f"{kind}-{_OWN}": _value for kind in ("int", "long", "bytes", "fixed", "float")})


def _is_recursive(schema: Any, named: dict[str, Any], enclosing: tuple[str, ...]) -> bool:
    if isinstance(schema, str):
        return schema in enclosing or (schema in named and _is_recursive(named[schema], named, enclosing))
    if isinstance(schema, list):
        return any(_is_recursive(branch, named, enclosing) for branch in schema)
    if "fields" in schema:
        return _is_recursive([field["type"] for field in schema["fields"]], named, (*enclosing, schema["name"]))
    return _is_recursive([schema[name] for name in ("items", "values") if name in schema], named, enclosing)
