"""The lexicon as a log on Kafka: a tail that keeps it current, and compare-and-set commits."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, suppress
from typing import Self

from aiokafka import ConsumerRecord, TopicPartition
from aiokafka.errors import KafkaError, OffsetOutOfRangeError

from nvcore.errors import StorageError
from nvcore.lexicon.records import Record, decode_record, encode_record
from nvcore.lexicon.state import Lexicon
from streams.kafka.clients import describe, fetch, open_reader
from streams.kafka.cluster import BrokerError, Cluster
from streams.kafka.publisher import COMMAND_PATIENCE, Outgoing, Publisher
from streams.kafka.snapshots import Snapshots
from streams.kafka.topics import ensure_topics, lexicon_topic, partitions_of
from streams.kafka.turns import LONGEST_TURN, Turns, claim

TURN_CHECK_SECONDS = 0.1
FETCH_BYTES = 8 * 1024 * 1024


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
        self.lexicon = Lexicon()
        self.listeners: list[Callable[[Record], None]] = []  # each hears of every accepted record
        self.position = 0  # the offset that the tail reads next
        self.resumed_at = 0  # where it began, if from a snapshot
        self.on_lost_race: Callable[[], None] = lambda: None
        self._cluster = cluster
        self._create = create
        self._snapshots = snapshots
        self._patience = patience
        self._partition = TopicPartition(cluster.topics.lexicon, 0)
        self._accepted_to = 0  # the offset after the last accepted record
        self._ignored: set[int] = set()  # offsets from `_ignored_from` on
        self._ignored_from = 0
        self._own: dict[str, bool] = {}  # the records being committed, and whether each was accepted
        self._writer = secrets.token_hex(8).encode()
        self._turns = Turns()
        self._turn_seconds = 1  # doubled with each loss in a row
        self._advanced = asyncio.Event()
        self._reading = asyncio.Lock()
        self._resources = AsyncExitStack()

    async def __aenter__(self) -> Self:
        if self._create:
            await ensure_topics(self._cluster, [lexicon_topic(self._partition.topic)])
        else:
            await partitions_of(self._cluster, self._partition.topic)
        async with AsyncExitStack() as resources:
            options = {"auto_offset_reset": "none", "max_partition_fetch_bytes": FETCH_BYTES}
            self._tail = await resources.enter_async_context(open_reader(self._cluster, [self._partition], **options))
            # A connection answers in order, so questions would queue behind the tail's long poll.
            self._probe = await resources.enter_async_context(
                open_reader(self._cluster, [], fetch_max_wait_ms=10, **options)
            )
            self._publisher = await resources.enter_async_context(Publisher(self._cluster, self._patience))
            await self._check_head()
            await self._resume()
            self._tail.seek(self._partition, self.position)
            self.following = asyncio.create_task(self._follow())  # ends only by failing
            self.following.add_done_callback(lambda _: self._advanced.set())
            resources.push_async_callback(self._stop_following)
            await self.catch_up()
            self._turns.clear()  # those claims are history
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
        if self._turns.first() in (None, self._writer) and await self._try(record):
            return True
        self._turn_seconds = min(2 * self._turn_seconds, LONGEST_TURN)
        await self._append(claim(self._writer, self._turn_seconds))
        while self._turns.first() != self._writer and self._writer in self._turns:
            await self._next_records(TURN_CHECK_SECONDS)
        if await self._try(record):  # those before it may have had nothing to write
            return True
        self.on_lost_race()
        return False

    async def pass_turn(self) -> None:
        """After a lost race, say that there is nothing left to write, so that the others need not wait."""
        self._turn_seconds = 1
        if self._writer in self._turns:
            await self._append(claim(self._writer, 0))

    async def catch_up(self) -> None:
        """Wait until the lexicon holds all that the log holds now."""
        await self._reach(await self._end())

    async def was_accepted(self, offset: int) -> bool:
        """Whether the record at this offset took effect."""
        await self._reach(offset + 1)
        if offset < self._ignored_from:  # a snapshot hides what came before it
            version = 0
            async for message in self.read(0, self._ignored_from):
                if self._decode(message).base == version:
                    version += 1
                else:
                    self._ignored.add(message.offset)
            self._ignored_from = 0
        return offset not in self._ignored

    async def read(self, start: int, end: int) -> AsyncIterator[ConsumerRecord]:
        """The log's records at these offsets, whether accepted or not."""
        async with self._reading:
            self._probe.assign([self._partition])
            self._probe.seek(self._partition, start)
            try:
                while await self._probe.position(self._partition) < end:
                    for message in (await fetch(self._probe)).get(self._partition, ()):
                        if message.offset < end:
                            yield message
            finally:
                self._probe.assign([])

    def save_snapshot(self) -> None:
        if self._snapshots and not self.following.done():  # a failed tail may have applied half a record
            self._snapshots.save(self.lexicon, self._accepted_to)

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
        before = self.position
        offset = await self._publisher.append(self._partition.topic, outgoing)
        if offset < before:
            raise self._lost("has lost its last records or was made anew")
        await self._reach(offset + 1)

    async def _end(self) -> int:
        return int((await self._probe.end_offsets([self._partition]))[self._partition])

    async def _check_head(self) -> None:
        if first := (await self._probe.beginning_offsets([self._partition]))[self._partition]:
            raise self._lost(f"has lost its first {first:,} records")

    async def _resume(self) -> None:
        if not self._snapshots or not (found := self._snapshots.load()):
            return
        lexicon, position = found
        if not 0 < position <= await self._end():
            self._snapshots.reject("it holds more than the log does")
            return
        first = [self._decode(message).id async for message in self.read(0, 1)]
        last = [self._decode(message) async for message in self.read(position - 1, position)]
        if first != [lexicon.log_id] or not last or not lexicon.ends_with(last[0]):
            self._snapshots.reject("it is of another log")
            return
        self.lexicon = lexicon
        self.position = self.resumed_at = self._accepted_to = self._ignored_from = position

    async def _follow(self) -> None:
        while True:
            try:
                fetched = await fetch(self._tail)
            except OffsetOutOfRangeError:
                raise self._lost("has lost records or was made anew") from None
            except KafkaError as error:
                raise BrokerError(f"cannot read {self._partition.topic}: {describe(error)}") from error
            for message in fetched.get(self._partition, ()):
                self._apply(message)
            if (position := await self._tail.position(self._partition)) > self.position:
                self.position = position
                self._advanced.set()
                self._advanced = asyncio.Event()

    def _apply(self, message: ConsumerRecord) -> None:
        record = self._decode(message)
        if record.base > self.lexicon.version:
            raise self._lost(f"has lost records before offset {message.offset}")
        accepted = self.lexicon.apply(record)
        self._turns.note(message, accepted)
        if not accepted:
            self._ignored.add(message.offset)
            return
        self._accepted_to = message.offset + 1
        if record.id in self._own:
            self._own[record.id] = True
            self._turn_seconds = 1
        for listener in self.listeners:
            listener(record)

    async def _reach(self, position: int) -> None:
        while self.position < position:
            if not await self._next_records(self._patience):
                raise BrokerError(f"Kafka at {self._cluster.broker} has stopped answering")

    async def _next_records(self, seconds: float | None) -> bool:
        """Wait for the tail to advance, and say whether it did in time."""
        if self.following.done():
            self.following.result()
        try:
            async with asyncio.timeout(seconds):
                return await self._advanced.wait()
        except TimeoutError:
            return False

    async def _stop_following(self) -> None:
        self.following.cancel()
        await asyncio.gather(self.following, return_exceptions=True)

    def _decode(self, message: ConsumerRecord) -> Record:
        try:
            return decode_record(message.value or b"")
        except StorageError as error:
            raise StorageError(f"{message.topic}, offset {message.offset}: {error}") from error

    def _lost(self, what: str) -> StorageError:
        return StorageError(
            f"{self._partition.topic} {what}; restore it from a backup, or name a new --lexicon-topic to start afresh"
        )
