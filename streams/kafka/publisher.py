"""Writes runs of records in order, and returns only when the broker has acknowledged or refused each."""

import asyncio
import logging
import time
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from aiokafka import AIOKafkaProducer, errors
from aiokafka.partitioner import murmur2

from streams.kafka.clients import REQUEST_TIMEOUT_MS, describe
from streams.kafka.cluster import BrokerError, Cluster

logger = logging.getLogger(__name__)

BATCH_BYTES = 512 * 1024
# Kafka drops the connection, where it might refuse the record, on a request past 100 MiB.
LARGEST_BATCH_BYTES = 32 * 1024 * 1024
RETRY_SECONDS = 0.5
COMMAND_PATIENCE = 30.0


class InvalidRecordError(errors.BrokerResponseError):  # type: ignore[misc]
    """Such as one with no key on a compacted topic. aiokafka would report it as an unknown server error."""

    errno = 87
    message = "INVALID_RECORD"


# The faults of a record, as opposed to those of the broker or the topic.
_RECORD_FAULTS = (
    errors.MessageSizeTooLargeError,
    errors.RecordListTooLargeError,
    errors.InvalidTimestampError,
    errors.kafka_errors.setdefault(InvalidRecordError.errno, InvalidRecordError),
    errors.CorruptRecordException,
)

Headers = Sequence[tuple[str, bytes | None]]


class Outgoing(NamedTuple):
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

    def __init__(self, cluster: Cluster, patience: float | None = None) -> None:
        self._cluster = cluster
        self._patience = patience

    async def __aenter__(self) -> Self:
        self._producer = AIOKafkaProducer(
            acks="all",
            max_batch_size=BATCH_BYTES,
            request_timeout_ms=REQUEST_TIMEOUT_MS,
            **self._cluster.client_options,
        )
        try:
            await self._producer.start()
        except BaseException:
            await self._producer.stop()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._producer.stop()

    async def reachable(self) -> bool:
        """Whether a broker answers now."""
        return bool(await self._producer.client.force_metadata_update())

    async def partition_count(self, topic: str) -> int:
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
            return await self._send(topic, 0, [record])
        except _RECORD_FAULTS as error:
            raise BrokerError(_refusal(topic, record, error)) from error

    async def _publish(
        self, topic: str, partition: int, run: Sequence[Outgoing], start: int, end: int
    ) -> list[Refusal]:
        refusals = []
        while start < end:
            batch, stop = self._fill(run, start, end)
            try:
                await self._send(topic, partition, run[start:stop], batch)
            except _RECORD_FAULTS as error:
                if stop - start == 1:
                    refusals.append(Refusal(start, _refusal(topic, run[start], error)))
                else:  # the broker refuses a batch whole, so halve it to find the records at fault
                    middle = (start + stop) // 2
                    refusals += await self._publish(topic, partition, run, start, middle)
                    refusals += await self._publish(topic, partition, run, middle, stop)
            start = stop
        return refusals

    def _fill(self, run: Sequence[Outgoing], start: int, end: int) -> tuple[Any, int]:
        """A batch of as many records as fit, which is always at least one, and where the next starts."""
        batch = self._producer.create_batch()
        append = batch.append
        for position in range(start, end):
            key, value, headers, timestamp = run[position]
            if append(timestamp=timestamp, key=key, value=value, headers=list(headers)) is None:
                return batch, position
        return batch, end

    async def _send(self, topic: str, partition: int, records: Sequence[Outgoing], batch: Any = None) -> int:
        started = time.monotonic()
        while True:
            if batch is None:
                batch, _ = self._fill(records, 0, len(records))
            if batch.size() > LARGEST_BATCH_BYTES:
                raise errors.MessageSizeTooLargeError
            try:
                delivery = await self._producer.send_batch(batch, topic, partition=partition)
                return int((await delivery).offset)
            except _RECORD_FAULTS:
                raise
            except errors.KafkaError as error:
                passing = error.retriable or isinstance(error, errors.KafkaTimeoutError)
                if not passing or (self._patience is not None and time.monotonic() - started > self._patience):
                    raise BrokerError(f"cannot write to {topic}: {describe(error)}") from error
                logger.warning("Cannot write to %s yet, and will try again: %s", topic, describe(error))
            batch = None
            await asyncio.sleep(RETRY_SECONDS)


def _refusal(topic: str, record: Outgoing, error: Exception) -> str:
    return f"{topic} refused a record of {len(record.value or b''):,} bytes: {describe(error)}"
