"""Writes runs of records in order, and returns only when the broker has acknowledged or refused each."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any, NamedTuple, Self

import msgspec
from aiokafka import AIOKafkaProducer, TopicPartition, errors
from aiokafka.codec import gzip_encode
from aiokafka.partitioner import murmur2
from aiokafka.producer.message_accumulator import BatchBuilder
from aiokafka.record.default_records import DefaultRecordBatch

from streams.kafka.clients import REQUEST_TIMEOUT_MS, RETRY_SECONDS, close_client, describe
from streams.kafka.cluster import BrokerError, Cluster
from streams.kafka.internals import client_of, steady

logger = logging.getLogger(__name__)

BATCH_BYTES = 512 * 1024
_ENVELOPE_BYTES = 1024  # what a request adds to a batch, at most
COMMAND_PATIENCE = 30.0


class InvalidRecordError(errors.BrokerResponseError):  # type: ignore[misc]
    """Such as one with no key on a compacted topic. aiokafka would report it as an unknown server error."""

    errno = 87
    message = "INVALID_RECORD"


class RequestTooLargeError(Exception):
    """The batch was never sent."""


_TOO_LARGE = (RequestTooLargeError, errors.MessageSizeTooLargeError, errors.RecordListTooLargeError)
# The faults of a record, as opposed to those of the broker or the topic.
RECORD_FAULTS = (
    *_TOO_LARGE,
    errors.InvalidTimestampError,
    errors.kafka_errors.setdefault(InvalidRecordError.errno, InvalidRecordError),
    errors.CorruptRecordException,
)

Headers = Sequence[tuple[str, bytes | None]]


class Outgoing(msgspec.Struct, gc=False):
    key: bytes | None
    value: bytes | None
    headers: Headers = ()
    timestamp: int | None = None  # milliseconds; None is now


class Refusal(NamedTuple):
    position: int  # in the run that was given
    cause: str


class Publisher:
    """Retries while the broker is away: for ever, or for `patience` seconds.

    The producer is not idempotent, because one refused batch would break its sequence numbers for good.
    Order holds all the same, since a run's next batch is sent only when the last is acknowledged.
    """

    def __init__(self, cluster: Cluster, patience: float | None = None, *, compress: bool = True) -> None:
        self._cluster = cluster
        self._patience = patience
        self._compress = compress
        self._options: dict[str, Any] = {"acks": "all", "request_timeout_ms": REQUEST_TIMEOUT_MS}
        self._in_flight = 0  # bytes
        self._room = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._producer = AIOKafkaProducer(**self._options, **self._cluster.client_options)
        steady(self._producer, self._cluster)
        try:
            await self._producer.start()
        except BaseException:
            await close_client(self._producer)
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await close_client(self._producer)

    @property
    def was_answered(self) -> bool:
        """Whether a broker answered the client's last question, which is never more than seconds ago."""
        return client_of(self._producer).metadata.answered

    async def reachable(self) -> bool:
        """Whether a broker answers now."""
        return bool(await self._producer.client.force_metadata_update())

    async def partition_count(self, topic: str, expected: int = 1) -> int:
        """As last heard, or as it is now if that is fewer than `expected`: partitions can be added at any time."""
        if len(await self._producer.partitions_for(topic)) < expected:
            await self.reachable()
        return len(await self._producer.partitions_for(topic))

    async def publish(self, topic: str, partition: int, run: Sequence[Outgoing]) -> list[Refusal]:
        """Append the run to one partition, leaving out and returning the records that the broker refuses."""
        return await self._publish(topic, partition, run, 0, len(run))

    async def spread(self, topic: str, run: Sequence[Outgoing], unkeyed: int = 0) -> list[Refusal]:
        """Publish each record where Kafka's own clients would put its key; those without one go to `unkeyed`."""
        count = await self.partition_count(topic)
        positions: dict[int, list[int]] = {}
        for position, record in enumerate(run):
            slot = unkeyed if record.key is None else murmur2(record.key) & 0x7FFFFFFF
            positions.setdefault(slot % count, []).append(position)
        refusals = await asyncio.gather(
            *(self.publish(topic, partition, [run[at] for at in share]) for partition, share in positions.items())
        )
        return sorted(
            Refusal(share[refusal.position], refusal.cause)
            for share, refused in zip(positions.values(), refusals, strict=True)
            for refusal in refused
        )

    async def append(self, topic: str, record: Outgoing) -> int:
        """Append one record to partition 0 and return its offset. A retry may have appended it before, too."""
        try:
            return await self._send(TopicPartition(topic, 0), [record])
        except RECORD_FAULTS as error:
            raise BrokerError(_refusal(topic, record, error)) from error

    async def _publish(
        self, topic: str, partition: int, run: Sequence[Outgoing], start: int, end: int
    ) -> list[Refusal]:
        refusals = []
        while start < end:
            batch, stop = self._fill(run, start, end)
            try:
                await self._send(TopicPartition(topic, partition), run[start:stop], batch)
            except RECORD_FAULTS as error:
                if stop - start > 1:  # the broker refuses a batch whole, so halve it to find the records at fault
                    middle = (start + stop) // 2
                    refusals += await self._publish(topic, partition, run, start, middle)
                    refusals += await self._publish(topic, partition, run, middle, stop)
                elif not await self._squeeze(TopicPartition(topic, partition), run[start], error):
                    refusals.append(Refusal(start, _refusal(topic, run[start], error)))
            start = stop
        return refusals

    async def _squeeze(self, partition: TopicPartition, record: Outgoing, error: Exception) -> bool:
        """Try a large record again in gzip, which every client reads: Kafka's limits count the compressed size."""
        if not (self._compress and isinstance(error, _TOO_LARGE) and len(record.value or b"") > BATCH_BYTES):
            return False
        try:
            await self._send(partition, [record], compressed=True)
        except (*RECORD_FAULTS, errors.UnsupportedForMessageFormatError):
            return False
        return True

    def _fill(self, run: Sequence[Outgoing], start: int, end: int, compressed: bool = False) -> tuple[Any, int]:
        """A batch of as many records as fit, which is always at least one, and where the next starts."""
        codec = DefaultRecordBatch.CODEC_GZIP if compressed else DefaultRecordBatch.CODEC_NONE
        batch = BatchBuilder(BATCH_BYTES, codec, is_transactional="transactional_id" in self._options)
        append = batch.append
        for position in range(start, end):
            each = run[position]
            if append(timestamp=each.timestamp, key=each.key, value=each.value, headers=list(each.headers)) is None:
                return batch, position
        return batch, end

    async def _send(
        self, partition: TopicPartition, records: Sequence[Outgoing], batch: Any = None, compressed: bool = False
    ) -> int:
        started = time.monotonic()
        saved = await asyncio.to_thread(_saved_by_gzip, records[0].value or b"") if compressed else 0
        while True:
            batch = batch or self._fill(records, 0, len(records), compressed)[0]
            size = batch.size() - saved + _ENVELOPE_BYTES
            try:
                async with self._room_for(size):
                    return await self._deliver(partition, batch)
            except RECORD_FAULTS:
                raise
            except errors.KafkaError as error:
                passing = error.retriable or isinstance(error, errors.KafkaTimeoutError)
                if compressed and isinstance(error, errors.UnsupportedForMessageFormatError):
                    raise
                cause = describe(error) + size_hint(size)
                if not passing or (self._patience is not None and time.monotonic() - started > self._patience):
                    raise BrokerError(f"cannot write to {partition.topic}: {cause}") from error
                logger.warning("Cannot write to %s yet, and will try again: %s", partition.topic, cause)
            batch = None
            await asyncio.sleep(RETRY_SECONDS)

    async def _deliver(self, partition: TopicPartition, batch: Any) -> int:
        if partition.partition >= await self.partition_count(partition.topic, partition.partition + 1):
            raise errors.UnknownTopicOrPartitionError(partition)
        delivery = await self._producer.send_batch(batch, partition.topic, partition=partition.partition)
        return int((await delivery).offset)

    @asynccontextmanager
    async def _room_for(self, size: int) -> AsyncIterator[None]:
        """aiokafka puts all the batches that wait for a broker into one request, so only that much may wait."""
        limit = self._cluster.max_request_bytes
        if size > limit:
            raise RequestTooLargeError(f"--max-request-bytes is {limit:,}")
        while self._in_flight + size > limit:
            self._room.clear()
            await self._room.wait()
        self._in_flight += size
        try:
            yield
        finally:
            self._in_flight -= size
            self._room.set()


def size_hint(size: int) -> str:
    """Some services answer a large request by hanging up, which looks like any other outage."""
    return f"; if the broker drops requests of {size:,} bytes, set --max-request-bytes" if size > 1_000_000 else ""


def _saved_by_gzip(value: bytes) -> int:
    return len(value) - len(gzip_encode(value))


def _refusal(topic: str, record: Outgoing, error: Exception) -> str:
    return f"{topic} refused a record of {len(record.value or b''):,} bytes: {describe(error)}"
