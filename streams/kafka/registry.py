"""Reads values in Schema Registry's framing: a zero byte, a schema's id in four bytes, and then Avro or JSON."""

import asyncio
import logging
import struct
from collections.abc import Callable, Iterable
from http import HTTPStatus
from typing import Self
from urllib.parse import unquote, urlsplit

import httpx2
from confluent_kafka.schema_registry import AsyncSchemaRegistryClient, Schema
from confluent_kafka.schema_registry.error import SchemaRegistryError

from nvcore.errors import InputError, NvstreamError
from nvcore.formats.limits import MAX_RECORD_BYTES, too_large
from streams.kafka.avro import AvroReader

logger = logging.getLogger(__name__)

_FRAME = struct.Struct(">xi")
_NOT_REGISTERED = (40401, 40402, 40403)  # no such subject, version or schema; any other 404 is a wrong URL
_PASSING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
_REQUEST_SECONDS = 10
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 5.0

Reader = Callable[[bytes], bytes]


class SchemaRegistry:
    """`fetch` the schemas of a batch, and then `unframe` each of its values."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self._url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()  # fit for the log
        config: dict[str, object] = {"url": self._url, "timeout": _REQUEST_SECONDS, "max.retries": 0}
        if parts.username:
            config["basic.auth.user.info"] = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
        self._client = AsyncSchemaRegistryClient(config)
        self._readers: dict[int, Reader] = {}
        self._refusals: dict[int, str] = {}  # of this batch only, since a schema may be restored
        self._is_waiting = False
        logging.getLogger("httpx2").setLevel(logging.WARNING)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._client.aclose()

    async def answers(self) -> bool:
        return not self._is_waiting

    async def fetch(self, values: Iterable[bytes | None]) -> None:
        """Waits for as long as the registry is down."""
        self._refusals = {}
        for schema_id in {_FRAME.unpack_from(value)[0] for value in values if value and _is_framed(value)}:
            try:
                if schema_id not in self._readers:
                    self._readers[schema_id] = await self._patiently(schema_id)
            except InputError as error:
                self._refusals[schema_id] = f"schema {schema_id}: {error}"

    def unframe(self, value: bytes) -> bytes:
        """The value as JSON. One without a frame is taken for JSON already."""
        if not value.startswith(b"\0"):
            return value
        if not _is_framed(value):
            raise InputError("the value starts like Schema Registry's framing, but holds no schema id")
        if len(value) > MAX_RECORD_BYTES:
            raise too_large()
        [schema_id] = _FRAME.unpack_from(value)
        if schema_id in self._refusals:
            raise InputError(self._refusals[schema_id])
        return self._readers[schema_id](value[_FRAME.size :])

    async def _patiently(self, schema_id: int) -> Reader:
        pause = _FIRST_PAUSE
        try:
            while True:
                try:
                    return await self._reader(await self._client.get_schema(schema_id))
                except httpx2.TransportError as error:
                    cause = repr(error)
                except SchemaRegistryError as error:
                    cause = self._passing_cause(error)
                except InputError:
                    raise
                except (ValueError, KeyError, TypeError):
                    raise NvstreamError(f"{self._url} does not answer like a schema registry; check the URL") from None
                if not self._is_waiting:
                    logger.warning("Waiting for the schema registry at %s: %s", self._url, cause)
                self._is_waiting = True
                await asyncio.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)
        finally:
            self._is_waiting = False

    def _passing_cause(self, error: SchemaRegistryError) -> str:
        """Raises unless the failure is one that ends by itself."""
        status = error.http_status_code
        if error.error_code in _NOT_REGISTERED:
            raise InputError(f"unknown to the registry at {self._url} ({error.error_message})")
        if status < HTTPStatus.INTERNAL_SERVER_ERROR and status not in _PASSING:
            raise NvstreamError(
                f"the schema registry at {self._url} answers HTTP {status}; check the URL and its login"
            )
        return f"HTTP {status}"

    async def _reader(self, schema: Schema) -> Reader:
        if schema.schema_type == "JSON":
            return bytes
        if schema.schema_type not in (None, "AVRO"):
            raise InputError(f"it is {schema.schema_type}, and only Avro and JSON are read")
        return AvroReader(await self._definitions(schema, set()))

    async def _definitions(self, schema: Schema, seen: set[str]) -> list[str]:
        """The schemas that this one refers to, each once and before its users, and then this one."""
        found = []
        for reference in schema.references or ():
            if reference.name and reference.subject and reference.version and reference.name not in seen:
                seen.add(reference.name)
                registered = await self._client.get_version(reference.subject, reference.version, deleted=True)
                found += await self._definitions(registered.schema, seen)
        return [*found, schema.schema_str or ""]


def _is_framed(value: bytes) -> bool:
    return len(value) >= _FRAME.size and value[0] == 0 and _FRAME.unpack_from(value)[0] >= 0
