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
from aiokafka.errors import ConsumerStoppedError, IllegalStateError, KafkaError
from faust.transport.drivers.aiokafka import AIOKafkaConsumerThread, Consumer
from faust.types import TP
from mode import Service, ServiceT

from streams.kafka.clients import close_consumer, describe, fetch

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.5
COMMIT_PATIENCE = 10
# A fetch that leaves out a busy partition holds it up for as long as the broker waits on the idle ones.
FETCH_WAIT_MS = 100


@dataclass
class Batch:
    """The records of one topic from one fetch, partition by partition. `published` says whether it succeeded."""

    records: list[ConsumerRecord]
    published: asyncio.Future[bool] = field(default_factory=asyncio.Future)


class BatchConsumer(Consumer):
    logger = logging.getLogger("faust")

    def __init__(self, *arguments: Any, client_options: Mapping[str, Any], **options: Any) -> None:
        self.client_options = client_options
        self.last_progress = time.monotonic()
        self.backlog: dict[TP, int] = {}  # for each assigned partition, as of the last fetch
        self._finished: dict[TP, int] = {}
        self._working = asyncio.Lock()
        self._in_hand: Batch | None = None
        self._leaving = False
        super().__init__(*arguments, **options)

    def abandon(self) -> None:
        """Take nothing more, and leave the batch in hand uncommitted."""
        self._leaving = True
        if self._in_hand and not self._in_hand.published.done():
            self._in_hand.published.set_result(False)

    async def leave(self) -> None:
        """Take nothing more, wait for the batch in hand, commit, and leave the group.

        This comes before Faust's own stop, which hangs if it meets a rebalance.
        """
        self._leaving = True
        if self.app.crashed:  # the client's thread has ended with it
            self._finished.clear()
            return
        async with self._working:
            await self.maybe_wait_for_commit_to_finish()
            await self.force_commit()
            self._finished.clear()
        if client := cast(_ClientThread, self._thread)._consumer:
            await asyncio.wrap_future(
                asyncio.run_coroutine_threadsafe(close_consumer(client), self._thread.thread_loop)
            )

    async def on_partitions_revoked(self, revoked: set[TP]) -> None:
        async with self._working:
            await self.maybe_wait_for_commit_to_finish()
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

    @Service.task
    async def _watch_first_join(self) -> None:
        """Faust fetches only once it has joined, so nothing else would notice that the group refuses this worker."""
        thread = cast(_ClientThread, self._thread)
        while not (self.app.consumer_generation_id or self._leaving or self.should_stop):
            if thread._consumer and (coordinator := thread._consumer._coordinator):
                await thread.call_thread(coordinator.check_errors)
            await self.sleep(POLL_SECONDS)

    def _new_consumer_thread(self) -> AIOKafkaConsumerThread:
        return _ClientThread(self, loop=self.loop, beacon=self.beacon)

    async def _drain_messages(self, fetcher: ServiceT) -> None:
        while not (self._leaving or self.should_stop or fetcher.should_stop):
            with suppress(ConsumerStoppedError):  # only after `leave`
                fetched = await self._getmany(None, POLL_SECONDS)
                async with self._working:
                    await self._hand_over(fetched)
            self.last_progress = time.monotonic()

    async def _hand_over(self, fetched: Mapping[TP, list[ConsumerRecord]]) -> None:
        for channel in list(self.app.topics):
            runs = {tp: run for tp, run in fetched.items() if tp.topic in channel.topics}
            if runs and not self._leaving:
                self._in_hand = Batch([record for run in runs.values() for record in run])
                await channel.put(cast(Any, self._in_hand))
                if await self._in_hand.published:
                    self._finished.update({tp: run[-1].offset + 1 for tp, run in runs.items()})
                self._in_hand = None


class _ClientThread(AIOKafkaConsumerThread):
    """The aiokafka client has a thread of its own, so heartbeats go on while an agent computes."""

    logger = logging.getLogger("faust")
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
        fetched = await fetch(consumer, seconds=POLL_SECONDS)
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
                await asyncio.wait_for(consumer.commit(owned), COMMIT_PATIENCE)
        except (KafkaError, TimeoutError) as error:
            logger.warning("Cannot commit offsets, so some records may be delivered again: %s", describe(error))
            return False
        return True
