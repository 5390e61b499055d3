"""Reads Avro and JSON by a schema in a registry. Its id stands in a header, or else at the start of the value."""

import asyncio
import logging
import struct
import uuid
from collections.abc import Callable, Iterable
from http import HTTPStatus
from typing import Self
from urllib.parse import unquote, urlsplit

import httpx2
from aiokafka import ConsumerRecord
from confluent_kafka.schema_registry import AsyncSchemaRegistryClient, Schema
from confluent_kafka.schema_registry.error import SchemaRegistryError

from nvcore.discovery.tally import trim
from nvcore.errors import InputError, NvstreamError
from nvcore.formats.limits import MAX_RECORD_BYTES, too_large
from streams.kafka.avro import AvroReader

logger = logging.getLogger(__name__)

_FRAME = struct.Struct(">xi")  # a zero byte and an id
_GUID_FRAME_BYTES = 17  # a one and a GUID
_MOST_REFUSALS = 10_000
_NOT_REGISTERED = (40401, 40402, 40403)  # no such subject, version or schema; any other 404 is a wrong URL
_PASSING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
_REQUEST_SECONDS = 10
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 5.0

Reader = Callable[[bytes], bytes]
Key = tuple[int | str, str]  # an id or a GUID, and the topic, whose subject tells in which context the id counts


class SchemaRegistry:
    """`fetch` the schemas of a batch, and then `unframe` each of its records."""

    HEADER = "__value_schema_id"

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self._url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()  # fit for the log
        config: dict[str, object] = {"url": self._url, "timeout": _REQUEST_SECONDS, "max.retries": 0}
        if parts.username:
            config["basic.auth.user.info"] = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
        self._client = AsyncSchemaRegistryClient(config)
        self._readers: dict[Key, Reader] = {}
        self._refusals: dict[Key, str] = {}  # each batch asks again, since a schema may be restored
        self._is_waiting = False
        logging.getLogger("httpx2").setLevel(logging.WARNING)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._client.aclose()

    async def answers(self) -> bool:
        return not self._is_waiting

    async def fetch(self, records: Iterable[ConsumerRecord]) -> None:
        """Waits for as long as the registry is down."""
        for key in {key for record in records if record.value is not None and (key := _schema_of(record)[0])}:
            try:
                if key not in self._readers:
                    self._readers[key] = await self._patiently(*key)
                    self._refusals.pop(key, None)
            except InputError as error:
                self._refusals[key] = f"schema {key[0]}: {error}"
                trim(self._refusals, _MOST_REFUSALS)

    def unframe(self, record: ConsumerRecord) -> bytes | InputError | None:
        """The value as JSON, or the cause of its refusal. One without a schema is taken for JSON already."""
        if record.value is None:
            return None
        key, start = _schema_of(record)
        if start is None:
            return InputError(f"the header {self.HEADER} or the value's framing holds no schema id")
        if not key:
            return bytes(record.value)
        if len(record.value) > MAX_RECORD_BYTES:
            return too_large()
        if key not in self._readers:
            return InputError(self._refusals.get(key, f"schema {key[0]} cannot be read"))
        try:
            return self._readers[key](record.value[start:])
        except InputError as error:
            return InputError(str(error))  # without its traceback, which holds all that was read

    async def _patiently(self, schema_id: int | str, topic: str) -> Reader:
        pause = _FIRST_PAUSE
        try:
            while True:
                try:
                    if isinstance(schema_id, str):
                        return await self._reader(await self._client.get_schema_by_guid(schema_id))
                    return await self._reader(await self._client.get_schema(schema_id, f"{topic}-value"))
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


def _schema_of(record: ConsumerRecord) -> tuple[Key | None, int | None]:
    """Its schema, and where the data starts in its value. That is None if the id is malformed."""
    named = dict(record.headers).get(SchemaRegistry.HEADER)
    frame = record.value if named is None else named
    if named and named[0] == 1 and len(named) == _GUID_FRAME_BYTES:
        return (str(uuid.UUID(bytes=named[1:])), record.topic), 0
    if len(frame) >= _FRAME.size and frame[0] == 0 and (schema_id := _FRAME.unpack_from(frame)[0]) >= 0:
        return (schema_id, record.topic), _FRAME.size if named is None else 0
    return None, 0 if named is None and not frame.startswith(b"\0") else None
