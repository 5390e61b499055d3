"""Delivery exactly once: what comes of an input partition is committed with its offset, in one transaction.

aiokafka cannot fence a writer by its generation in the group, so each input partition has a transactional id of its
own. Whoever claimed that id last has voided every earlier writer's open transaction, and reads the committed offset
only afterwards. That holds even if the claimant is a worker that the group has already given up.
"""

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from typing import Any

from aiokafka import TopicPartition, errors

from streams.kafka.clients import describe
from streams.kafka.cluster import BrokerError, Cluster
from streams.kafka.delivery import Interrupted, Offsets
from streams.kafka.internals import client_of, take_back_sequence
from streams.kafka.publisher import RECORD_FAULTS, Publisher, size_hint

# Consumers see nothing of a transaction until it ends, and each costs four more requests.
OPEN_SECONDS = 0.1
TRANSACTION_SECONDS = 120
STEP_SECONDS = 30

_REFUSALS = (*RECORD_FAULTS, errors.UnsupportedForMessageFormatError)
_LASTING = (
    errors.TransactionalIdAuthorizationFailed,
    errors.TopicAuthorizationFailedError,
    errors.GroupAuthorizationFailedError,
    errors.ClusterAuthorizationFailedError,
    errors.InvalidTransactionTimeout,
    errors.IncompatibleBrokerVersion,
    errors.UnsupportedVersionError,
)


class _Lane(Publisher):
    """The transactions of one input partition. One lasts for several batches, and ends only between two."""

    def __init__(self, cluster: Cluster, group: str, source: TopicPartition) -> None:
        super().__init__(cluster)
        self.name = f"{group}.{source.topic}.{source.partition}"
        self.ending: asyncio.Task[None] | None = None
        self._options |= {"transactional_id": self.name, "transaction_timeout_ms": TRANSACTION_SECONDS * 1000}
        self._group, self._source = group, source
        self._finished: int | None = None
        self._between_batches = asyncio.Lock()
        self._in_batch = self._begun = False

    async def claim(self) -> None:
        async with self._step():
            await self.__aenter__()

    async def begin_batch(self) -> None:
        if self._in_batch:
            return
        await self._between_batches.acquire()
        self._in_batch = True
        self.check()
        if not self._begun:
            async with self._step():
                await self._producer.begin_transaction()
            self._begun = True

    async def end_batch(self, offset: int) -> None:
        await self.begin_batch()
        if self._finished is None:
            self.ending = asyncio.create_task(self._commit())
        self._finished, self._in_batch = offset, False
        self._between_batches.release()

    def check(self) -> None:
        if self.ending and self.ending.done():
            self.ending.result()

    async def discard(self) -> None:
        """The next claim aborts what is open."""
        if self.ending:
            self.ending.cancel()
            await asyncio.gather(self.ending, return_exceptions=True)
        if hasattr(self, "_producer"):
            await client_of(self._producer).close()
            await self.__aexit__()

    async def _commit(self) -> None:
        await asyncio.sleep(OPEN_SECONDS)
        async with self._between_batches, self._step():
            await self._producer.send_offsets_to_transaction({self._source: self._finished}, self._group)
            await self._producer.commit_transaction()
            self._finished, self._begun = None, False

    async def _deliver(self, partition: TopicPartition, batch: Any) -> int:
        client = client_of(self._producer)
        doubts = client.doubts
        async with self._step(size_hint(batch.size())):
            try:
                return await super()._deliver(partition, batch)
            except _REFUSALS as error:
                if client.doubts != doubts:  # an earlier try may have been appended
                    raise Interrupted(describe(error)) from error
                take_back_sequence(self._producer, partition, batch.record_count())
                refusal = error
        raise refusal

    @asynccontextmanager
    async def _step(self, hint: str = "") -> AsyncIterator[None]:
        """A producer that has failed is of no more use, and says so in many ways."""
        try:
            async with asyncio.timeout(STEP_SECONDS):
                yield
        except (errors.KafkaError, errors.IllegalOperation, AssertionError, TimeoutError) as error:
            cause = error.__cause__ if isinstance(error.__cause__, errors.KafkaError) else error
            if isinstance(cause, _LASTING):
                raise BrokerError(
                    f"--exactly-once needs transactions under the id {self.name}, and Kafka says: {describe(cause)}"
                ) from error
            raise Interrupted(f"{self.name}: {describe(cause)}{hint}") from error


class ExactlyOnce:
    def __init__(self, cluster: Cluster, group: str) -> None:
        self._cluster, self._group = cluster, group
        self._lanes: dict[TopicPartition, _Lane] = {}

    async def open(self, partitions: Collection[TopicPartition]) -> None:
        self._lanes = {partition: _Lane(self._cluster, self._group, partition) for partition in partitions}
        # Every claim runs to its end, or a late one might fence this worker's next try.
        for outcome in await asyncio.gather(*(lane.claim() for lane in self._lanes.values()), return_exceptions=True):
            if outcome:
                raise outcome

    async def outlet(self, partition: TopicPartition) -> Publisher:
        await self._lanes[partition].begin_batch()
        return self._lanes[partition]

    async def advance(self, offsets: Offsets) -> None:
        for partition, offset in offsets.items():
            await self._lanes[partition].end_batch(offset)
        for lane in self._lanes.values():
            lane.check()

    async def flush(self) -> None:
        await asyncio.gather(*(lane.ending for lane in self._lanes.values() if lane.ending))

    async def close(self) -> None:
        await asyncio.gather(*(lane.discard() for lane in self._lanes.values()))
