"""The lexicon as a log on Kafka: a tail that keeps it current, and compare-and-set commits."""

import asyncio
import math
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, suppress
from typing import Any, Self

from aiokafka import TopicPartition
from aiokafka.errors import KafkaError, OffsetOutOfRangeError

from nvcore.errors import StorageError
from nvcore.lexicon.records import Record, encode_record
from nvcore.lexicon.state import Lexicon
from streams.kafka.checkpoints import new_mark, parts_of
from streams.kafka.clients import SECOND_OPINION_SECONDS, describe, fetch, open_reader, span_without
from streams.kafka.cluster import BrokerError, Cluster
from streams.kafka.ledger import RESTORE, Ledger
from streams.kafka.publisher import COMMAND_PATIENCE, Outgoing, Publisher
from streams.kafka.range_reader import READER_OPTIONS, open_range_reader
from streams.kafka.snapshots import Snapshots, fits
from streams.kafka.topics import cluster_id, ensure_topics, find_partitions, lexicon_topic, partitions_of
from streams.kafka.writer_queue import LONGEST_TURN, WriterQueue, claim

TURN_CHECK_SECONDS = 0.1
CONTENDED_SECONDS = 5  # after a lost race


class LexiconLog:
    """Entering it reads the log to its end. `patience` is how long to wait for an absent broker; None is for ever."""

    def __init__(
        self,
        cluster: Cluster,
        *,
        create: bool = False,
        snapshots: Snapshots | None = None,
        patience: float | None = COMMAND_PATIENCE,
    ) -> None:
        self.listeners: list[Callable[[Record], None]] = []  # each hears of every accepted record
        self.on_lost_race: Callable[[], None] = lambda: None
        self.ledger = Ledger(cluster.topics.lexicon, self._note)
        self._cluster = cluster
        self._create = create
        self._snapshots = snapshots
        self._patience = patience
        self._partition = TopicPartition(cluster.topics.lexicon, 0)
        self._own: dict[str, bool] = {}  # the records being committed, and whether each was accepted
        self._marks: dict[bytes, Callable[[], None]] = {}  # those being written, and what to do on reading each
        self._writer = secrets.token_hex(8).encode()
        self._queue = WriterQueue()
        self._turn_seconds = 1  # doubled with each loss in a row
        self._lost_at = -math.inf
        self._advanced = asyncio.Event()
        self._resources = AsyncExitStack()

    @property
    def lexicon(self) -> Lexicon:
        """The same object from the end of `__aenter__` on."""
        return self.ledger.lexicon

    async def refuse_if_deleted(self) -> None:
        """Before a worker creates the topic: once it exists, others would start on it and learn afresh."""
        await self._name_snapshots()
        if not self._snapshots or await find_partitions(self._cluster, self._partition.topic):
            return
        if (found := self._snapshots.load()) and found[0].version:
            raise self._snapshots.outlived(found[0], "is gone")

    async def __aenter__(self) -> Self:
        if self._create:
            await ensure_topics(self._cluster, [lexicon_topic(self._partition.topic)])
        else:
            await partitions_of(self._cluster, self._partition.topic)
        async with AsyncExitStack() as resources:
            self.reader = await resources.enter_async_context(open_range_reader(self._cluster))
            self._publisher = await resources.enter_async_context(Publisher(self._cluster, self._patience))
            await self._load()
            tail = open_reader(self._cluster, [self._partition], **READER_OPTIONS)
            self._tail = await resources.enter_async_context(tail)
            self._tail.seek(self._partition, self.ledger.position)
            self.following = asyncio.create_task(self._follow())  # ends only by failing
            self.following.add_done_callback(lambda _: self._advanced.set())
            resources.push_async_callback(self._stop_following)
            await self.catch_up()
            self._queue.clear()  # those claims are history
            self._resources = resources.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._resources.aclose()

    async def commit(self, record: Record) -> bool:
        """Append the record and wait to read it back.

        False means that another came first. It is returned once it is this writer's turn, so decide again at once.
        """
        with suppress(KafkaError):  # only to keep a sure loser out of the log; the append copes with an absent broker
            await self.catch_up()
        if self._queue.first() in (None, self._writer) and await self._try(record):
            return True
        self._turn_seconds = min(2 * self._turn_seconds, LONGEST_TURN)
        await self.take_turn()
        if await self._try(record):  # those before it may have had nothing to write
            return True
        self._lost_at = time.monotonic()
        self.on_lost_race()
        return False

    @property
    def is_contended(self) -> bool:
        """Whether it is cheaper to `take_turn` before deciding than to decide twice."""
        return time.monotonic() < self._lost_at + CONTENDED_SECONDS

    async def take_turn(self) -> None:
        """Wait until the writers that asked first have written. Then commit a record, or `pass_turn`."""
        await self._append(claim(self._writer, self._turn_seconds))
        while self._queue.first() != self._writer and self._writer in self._queue:
            await self._next_records(TURN_CHECK_SECONDS)

    async def pass_turn(self) -> None:
        """After a lost race, say that there is nothing left to write, so that the others need not wait."""
        self._turn_seconds = 1
        if self._writer in self._queue:
            await self._append(claim(self._writer, 0))

    async def catch_up(self) -> None:
        """Wait until the lexicon holds all that the log holds now."""
        await self._reach(await self.reader.end())

    async def was_accepted(self, offset: int) -> bool:
        """Whether the record at this offset took effect."""
        await self._reach(offset + 1)
        if not self.ledger.knows(offset) and offset in (span := await self.reader.span()):
            await self.ledger.look_back(self.reader.read, span)
        return self.ledger.accepted(offset)

    async def write_checkpoint(self) -> None:
        """Other writers need not wait: the lexicon is encoded at the moment when the tail reads the mark."""
        mark = new_mark()
        sightings: list[Iterator[bytes]] = []
        self._marks[mark.encode()] = lambda: sightings.append(parts_of(mark, self.lexicon))
        try:
            await self._append(Outgoing(None, mark.encode()))
        finally:
            del self._marks[mark.encode()]
        if len(sightings) == 1:  # a retry can append a mark twice, and it must stand for one version
            for part in sightings[0]:
                await self._append(Outgoing(None, part))

    def save_snapshot(self) -> None:
        if self._snapshots and self.ledger.sound:
            self._snapshots.save(self.lexicon, self.ledger.accepted_to)

    async def _name_snapshots(self) -> None:
        if self._snapshots:
            self._snapshots.belong_to(await cluster_id(self._cluster))

    async def _load(self) -> None:
        await self._name_snapshots()
        span = await self.reader.span()
        found = self._snapshots and self._snapshots.load()
        if found and await fits(*found, self.reader.read, span):
            self.ledger.start_from(*found, "a snapshot")
        await self.ledger.replay(self.reader.read, span)
        if self._snapshots and found and found[0] is not self.lexicon:
            self._snapshots.supersede(found[0], self.lexicon)

    async def _try(self, record: Record) -> bool:
        if record.base != self.lexicon.version:
            return False
        self._own[record.id] = False
        try:
            await self._append(Outgoing(self._writer, encode_record(record)))
            return self._own[record.id]
        finally:
            self._own.pop(record.id, None)

    async def _append(self, outgoing: Outgoing) -> None:
        before = self.ledger.position
        offset = await self._publisher.append(self._partition.topic, outgoing)
        if offset < before:
            raise self._lost("has lost its last records or was made anew")
        await self._reach(offset + 1)

    async def _follow(self) -> None:
        last_listed = time.monotonic()
        while True:
            try:
                for message in (await fetch(self._tail)).get(self._partition, ()):
                    self.ledger.apply(message)
            except OffsetOutOfRangeError:
                await self._confirm_position()
            except KafkaError as error:
                raise BrokerError(f"cannot read {self._partition.topic}: {describe(error)}") from error
            self.ledger.position = await self._tail.position(self._partition)
            self._advanced.set()
            self._advanced = asyncio.Event()
            if self._tail.partitions_for_topic(self._partition.topic):
                last_listed = time.monotonic()
            elif time.monotonic() - last_listed > SECOND_OPINION_SECONDS:
                await self._confirm_topic()
                last_listed = time.monotonic()

    async def _confirm_position(self) -> None:
        if (span := await span_without(self._tail, self._partition, self.ledger.position)) is None:
            return
        if span.start > self.ledger.position:
            raise StorageError(f"{self._partition.topic} was trimmed past this reader's place; start again")
        raise self._lost("has lost records or was made anew")

    async def _confirm_topic(self) -> None:
        with suppress(BrokerError):  # no answer is no proof
            if not await find_partitions(self._cluster, self._partition.topic):
                raise self._lost("was deleted")

    def _note(self, message: Any, accepted: Record | None) -> None:
        self._queue.note(message, accepted is not None)
        if accepted is None:
            if self._marks and (on_sight := self._marks.get(message.value)):
                on_sight()
            return
        if accepted.id in self._own:
            self._own[accepted.id] = True
            self._turn_seconds = 1
        for listener in self.listeners:
            listener(accepted)

    async def _reach(self, position: int) -> None:
        seen, since = self.ledger.position, time.monotonic()
        while self.ledger.position < position:
            if self.ledger.position > seen:
                seen, since = self.ledger.position, time.monotonic()
            elif self._patience is not None and time.monotonic() - since > self._patience:
                raise BrokerError(f"Kafka at {self._cluster.broker} has stopped answering")
            await self._next_records(self._patience)

    async def _next_records(self, seconds: float | None) -> None:
        """Wait for the tail's next fetch."""
        if self.following.done():
            self.following.result()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._advanced.wait()

    async def _stop_following(self) -> None:
        self.following.cancel()
        await asyncio.gather(self.following, return_exceptions=True)

    def _lost(self, what: str) -> StorageError:
        if self._snapshots:
            return StorageError(f"{self._partition.topic} {what}; run `nvstream restore {self._snapshots.path}`")
        return StorageError(f"{self._partition.topic} {what}; {RESTORE}")
