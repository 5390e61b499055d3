"""Turns Avro values into JSON."""

import io
from collections.abc import Sequence
from typing import Any

import fastavro
import msgspec
from fastavro import _read_py

from nvcore.errors import InputError
from nvcore.formats.limits import too_deep


class AvroReader:
    """`schemas` are the definitions that the last one refers to, and then that one."""

    def __init__(self, schemas: Sequence[str]) -> None:
        named: dict[str, Any] = {}
        try:
            for text in schemas:
                self._schema: Any = fastavro.parse_schema(msgspec.json.decode(text), named)
        except Exception as error:  # fastavro raises many kinds, with no base in common
            raise InputError(f"invalid Avro schema: {error!r}") from None
        # The compiled reader does not count its depth, so one long linked list would end the process.
        is_deep = _is_recursive(self._schema, named, ())
        self._read = _read_py.schemaless_reader if is_deep else fastavro.schemaless_reader

    def __call__(self, payload: bytes) -> bytes:
        stream = io.BytesIO(payload)
        try:
            encoded = msgspec.json.encode(self._read(stream, self._schema, None))
        except RecursionError:
            raise too_deep() from None
        except Exception as error:
            raise InputError(f"invalid Avro: the value does not fit its schema ({error!r})") from None
        if stream.tell() < len(payload):
            raise InputError("invalid Avro: the value is longer than its schema says")
        return encoded


def _is_recursive(schema: Any, named: dict[str, Any], enclosing: tuple[str, ...]) -> bool:
    if isinstance(schema, str):
        return schema in enclosing or (schema in named and _is_recursive(named[schema], named, enclosing))
    if isinstance(schema, list):
        return any(_is_recursive(branch, named, enclosing) for branch in schema)
    if "fields" in schema:
        return _is_recursive([field["type"] for field in schema["fields"]], named, (*enclosing, schema["name"]))
    return _is_recursive([schema[name] for name in ("items", "values") if name in schema], named, enclosing)
