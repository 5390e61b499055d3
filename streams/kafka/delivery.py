"""How a worker's output and its place in the input reach Kafka. This is the default way: at least once."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Collection
from typing import Protocol

from aiokafka import TopicPartition
from aiokafka.errors import KafkaError

from streams.kafka.clients import describe
from streams.kafka.publisher import Publisher

logger = logging.getLogger(__name__)

COMMIT_SECONDS = 1.0

Offsets = dict[TopicPartition, int]
# Gives the publisher for whatever comes of one input partition.
Outlets = Callable[[TopicPartition], Awaitable[Publisher]]


class Interrupted(Exception):
    """What was not committed is void, so reading must start again from the committed offsets."""


class Delivery(Protocol):
    """Serves one share of the partitions. Their committed offsets may be read only after `open`."""

    async def open(self, partitions: Collection[TopicPartition]) -> None: ...

    async def outlet(self, partition: TopicPartition) -> Publisher: ...

    async def advance(self, offsets: Offsets) -> None:
        """All before these offsets is published: commit them soon."""

    async def flush(self) -> None:
        """Commit now."""

    async def close(self) -> None: ...


class AtLeastOnce:
    """Offsets are committed after their output, so a commit that fails or comes late repeats records and loses none."""

    def __init__(self, publisher: Publisher, commit: Callable[[Offsets], Awaitable[None]]) -> None:
        self._publisher = publisher
        self._commit = commit
        self._finished: Offsets = {}
        self._committing: asyncio.Task[None] | None = None
        self._due = 0.0

    async def open(self, partitions: Collection[TopicPartition]) -> None:
        pass

    async def outlet(self, partition: TopicPartition) -> Publisher:
        return self._publisher

    async def advance(self, offsets: Offsets) -> None:
        self._finished |= offsets
        if time.monotonic() >= self._due and (not self._committing or self._committing.done()):
            self._due = time.monotonic() + COMMIT_SECONDS
            self._committing = asyncio.create_task(self._try_commit())

    async def flush(self) -> None:
        if self._committing:
            await self._committing
        await self._try_commit()

    async def close(self) -> None:
        if self._committing:
            self._committing.cancel()

    async def _try_commit(self) -> None:
        offsets, self._finished = self._finished, {}
        try:
            if offsets:
                await self._commit(offsets)
        except (KafkaError, TimeoutError) as error:
            logger.warning("Cannot commit offsets, so some records may be delivered again: %s", describe(error))
            self._finished = offsets | self._finished
