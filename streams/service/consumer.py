"""A Faust consumer whose unit is the fetched batch, and which commits only what an agent has finished.

Faust's own consumer acknowledges records that an agent failed on, buffers by count however large the records
are, and spends more on each than normalizing it costs. This one keeps a single rule: every fetched record
goes to its agent, in order, and an offset is committed only after the agent has finished all before it.
A commit that fails or comes late can therefore cause a redelivery, and never a loss.
"""

import asyncio
import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, cast

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from aiokafka.errors import IllegalStateError, KafkaError
from faust.transport.drivers.aiokafka import AIOKafkaConsumerThread, Consumer
from faust.types import TP
from mode import ServiceT

from streams.service.clients import describe

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.5
# A fetch that leaves out a busy partition holds it up for as long as the broker waits on the idle ones.
FETCH_WAIT_MS = 100


@dataclass
class Batch:
    """The records of one topic from one fetch, partition by partition. The agent sets `finished`."""

    records: list[ConsumerRecord]
    finished: asyncio.Event = field(default_factory=asyncio.Event)


class BatchConsumer(Consumer):
    def __init__(self, *arguments: Any, client_options: Mapping[str, Any], **options: Any) -> None:
        self.client_options = client_options
        self.last_progress = time.monotonic()
        self.backlog: dict[TP, int] = {}  # for each assigned partition, as of the last fetch
        self._finished: dict[TP, int] = {}
        self._working = asyncio.Lock()
        self._finishing = False
        super().__init__(*arguments, **options)

    async def finish(self) -> None:
        """Take nothing more, let the batch in hand finish, and commit."""
        self._finishing = True
        async with self._working:
            await self.force_commit()

    async def on_partitions_revoked(self, revoked: set[TP]) -> None:
        async with self._working:
            await self.force_commit()
        await super().on_partitions_revoked(revoked)

    async def force_commit(self, topics: Any = None, start_new_transaction: bool = True) -> bool:
        offsets, self._finished = self._finished, {}
        if not offsets:
            return False
        rebalances = self.app.rebalancing_count
        committed = await self._commit(offsets)
        if not committed and rebalances == self.app.rebalancing_count and not self.app.rebalancing:
            self._finished = offsets | self._finished
        return committed

    async def perform_seek(self) -> None:
        """No fetched record is ever dropped, so there is nothing to rewind to."""

    def verify_event_path(self, now: float, tp: TP) -> None:
        """Faust's check looks for per-record events; /healthz watches `last_progress` instead."""

    def _new_consumer_thread(self) -> AIOKafkaConsumerThread:
        return _ClientThread(self, loop=self.loop, beacon=self.beacon)

    async def _drain_messages(self, fetcher: ServiceT) -> None:
        while not (self._finishing or self.should_stop or fetcher.should_stop):
            fetched = await self._getmany(None, POLL_SECONDS)
            async with self._working:
                if self._finishing:
                    return
                for channel in list(self.app.topics):
                    runs = {tp: run for tp, run in fetched.items() if tp.topic in channel.topics}
                    if runs:
                        batch = Batch([record for run in runs.values() for record in run])
                        await channel.put(cast(Any, batch))
                        await batch.finished.wait()
                        self._finished.update({tp: run[-1].offset + 1 for tp, run in runs.items()})
            self.last_progress = time.monotonic()


class _ClientThread(AIOKafkaConsumerThread):
    """The aiokafka client has a thread of its own, so heartbeats go on while an agent computes."""

    consumer: BatchConsumer

    def _create_worker_consumer(self, transport: Any) -> AIOKafkaConsumer:
        return AIOKafkaConsumer(
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            partition_assignment_strategy=[RoundRobinPartitionAssignor],
            fetch_max_wait_ms=FETCH_WAIT_MS,
            **self.consumer.client_options,
        )

    async def _fetch_records(
        self,
        consumer: AIOKafkaConsumer,
        active_partitions: set[TP],
        timeout: float | None = None,
        max_records: int | None = None,
    ) -> Mapping[TP, list[Any]]:
        # Unlike Faust's fetch, getmany() raises fatal group errors, and keeps a worker with no partitions in the group.
        fetched: Mapping[TP, list[Any]] = await consumer.getmany(timeout_ms=POLL_SECONDS * 1000)
        backlog = dict.fromkeys(consumer.assignment(), 0)
        with suppress(IllegalStateError, AssertionError):  # a rebalance has begun
            for tp in backlog:
                if (end := consumer.last_stable_offset(tp)) is not None:
                    backlog[tp] = max(0, end - await consumer.position(tp)) + len(fetched.get(tp, ()))
        self.consumer.backlog = backlog
        return fetched

    async def _commit(self, offsets: Mapping[TP, int]) -> bool:
        consumer = self._ensure_consumer()
        assigned = consumer.assignment()
        owned = {TopicPartition(*tp): offset for tp, offset in offsets.items() if tp in assigned}
        try:
            if owned:
                await consumer.commit(owned)
        except KafkaError as error:
            logger.warning("Cannot commit offsets, so some records may be delivered again: %s", describe(error))
            return False
        return True
