"""A worker's place in its consumer group. The client has a thread of its own, so heartbeats outlast any batch."""

import asyncio
from collections.abc import Callable, Collection, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Thread
from typing import Any, Self, TypeVar

from aiokafka import ConsumerRebalanceListener, ConsumerRecord, TopicPartition
from aiokafka.errors import NoOffsetForPartitionError, OffsetOutOfRangeError

from streams.kafka.clients import close_client, fetch, new_consumer, span_without
from streams.kafka.cluster import Cluster
from streams.kafka.delivery import Offsets

T = TypeVar("T")

POLL_SECONDS = 0.5
COMMIT_PATIENCE = 10
REBALANCE_SECONDS = 60
# A fetch that leaves out a busy partition holds it up for as long as the broker waits on the idle ones.
FETCH_WAIT_MS = 100


class Revoked(Exception):
    """The group is sharing out the partitions anew, and waits until this share is given back."""


@dataclass
class Fetched:
    runs: dict[TopicPartition, list[ConsumerRecord]] = field(default_factory=dict)
    backlog: Offsets = field(default_factory=dict)  # for each partition, counting these runs
    # Where reading has moved on. That can be past the last record, or without any: a transaction ends with a marker.
    positions: Offsets = field(default_factory=dict)
    moves: dict[TopicPartition, tuple[int, int]] = field(default_factory=dict)  # from a missing offset to the first


class Member(ConsumerRebalanceListener):  # type: ignore[misc]
    """Public methods are for the worker's loop; the others, and the listener's two, run in the client's thread."""

    def __init__(
        self, cluster: Cluster, group: str, topics: Collection[str], session_timeout: float, batch_records: int
    ) -> None:
        self._cluster, self._topics = cluster, list(topics)
        self._options = {
            "group_id": group,
            "auto_offset_reset": "none",  # any other would skip deleted records in silence
            "max_poll_records": batch_records,
            "fetch_max_wait_ms": FETCH_WAIT_MS,
            "session_timeout_ms": int(session_timeout * 1000),
            "heartbeat_interval_ms": 1000,
            "rebalance_timeout_ms": REBALANCE_SECONDS * 1000,
            "request_timeout_ms": int((max(REBALANCE_SECONDS, session_timeout) + 10) * 1000),
        }
        self._share: frozenset[TopicPartition] | None = None
        self._positions: Offsets = {}
        self._assigned, self._revoked, self._free = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._free.set()

    async def __aenter__(self) -> Self:
        self._loop = asyncio.new_event_loop()
        Thread(target=self._loop.run_forever, name="kafka-group", daemon=True).start()
        try:
            await self._call(self._join())
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._call(self._leave())
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def take_share(self) -> frozenset[TopicPartition] | None:
        """This worker's partitions, or None if there is no word yet. A rebalance then waits for `give_back`."""
        return await self._call(self._take_share())

    def give_back(self) -> None:
        self._loop.call_soon_threadsafe(self._free.set)

    async def rewind(self) -> list[TopicPartition]:
        """Go to the committed offsets, dropping whatever was fetched. Returns the partitions that have none."""
        return await self._call(self._unless(self._revoked, self._rewind))

    async def fetch(self) -> Fetched:
        return await self._call(self._unless(self._revoked, self._fetch))

    async def commit(self, offsets: Offsets) -> None:
        await self._call(asyncio.wait_for(self._consumer.commit(offsets), COMMIT_PATIENCE))

    async def on_partitions_revoked(self, revoked: object) -> None:
        self._share = None
        self._assigned.clear()
        self._revoked.set()
        await self._free.wait()

    def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        self._share = frozenset(assigned)
        self._revoked.clear()
        self._assigned.set()

    async def _call(self, step: Coroutine[Any, Any, T]) -> T:
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(step, self._loop))

    async def _join(self) -> None:
        self._consumer = new_consumer(self._cluster, **self._options)
        await self._consumer.start()
        self._consumer.subscribe(self._topics, listener=self)

    async def _leave(self) -> None:
        self._free.set()
        await close_client(self._consumer)

    async def _take_share(self) -> frozenset[TopicPartition] | None:
        # Only a fetch raises the group's refusal. What it may bring is fetched again after `rewind`.
        with suppress(Revoked, TimeoutError, NoOffsetForPartitionError, OffsetOutOfRangeError):
            async with asyncio.timeout(POLL_SECONDS):
                await self._unless(self._assigned, lambda: fetch(self._consumer, is_input=True))
        if self._share is not None:
            self._free.clear()
        return self._share

    async def _unless(self, event: asyncio.Event, step: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """The step's result, or Revoked as soon as the event is set: aiokafka's calls wait out a rebalance."""
        if event.is_set():
            raise Revoked
        working, waiting = asyncio.create_task(step()), asyncio.create_task(event.wait())
        try:
            await asyncio.wait([working, waiting], return_when=asyncio.FIRST_COMPLETED)
        finally:
            waiting.cancel()
            working.cancel()
        if not working.done():
            raise Revoked
        return working.result()

    async def _rewind(self) -> list[TopicPartition]:
        partitions = list(self._consumer.assignment())
        offsets = await asyncio.gather(*map(self._consumer.committed, partitions))
        for partition, offset in zip(partitions, offsets, strict=True):
            self._consumer.seek(partition, offset or 0)
            self._positions[partition] = offset or 0
        return [partition for partition, offset in zip(partitions, offsets, strict=True) if offset is None]

    async def _fetch(self) -> Fetched:
        consumer, fetched = self._consumer, Fetched()
        try:
            fetched.runs = await fetch(consumer, seconds=POLL_SECONDS, is_input=True)
        except OffsetOutOfRangeError as error:
            for partition, position in error.args[0].items():
                if (span := await span_without(consumer, partition, position)) is not None:
                    consumer.seek(partition, span.start)
                    fetched.moves[partition] = position, span.start
        for partition in consumer.assignment():
            if (position := await consumer.position(partition)) != self._positions[partition]:
                fetched.positions[partition] = self._positions[partition] = position
            unread = (consumer.last_stable_offset(partition) or 0) - position
            fetched.backlog[partition] = max(0, unread) + len(fetched.runs.get(partition, ()))
        return fetched
