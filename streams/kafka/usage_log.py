"""Usage, shared through a topic: each worker appends what it has counted, and adds up what the others append.

No answer depends on it, so no fault of it stops or holds up a worker. The topic keeps only its newest bytes, and
now and then a worker restates the whole, so that one with an empty disk arrives at the same counts.
"""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from typing import Any

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import KafkaError
from msgspec.structs import replace

from nvcore.discovery.tally import Tally, decode_tally, encode_tally, is_of_release_2
from nvcore.discovery.usage import Usage
from nvcore.errors import NvstreamError, StorageError
from nvcore.lexicon.records import Event
from streams.kafka.clients import Blocking, delete_before, describe, fetch, open_reader
from streams.kafka.cluster import Cluster
from streams.kafka.publisher import COMMAND_PATIENCE, Outgoing, Publisher
from streams.kafka.reading import read_to_end
from streams.kafka.topics import MIB, TopicPlan, ensure_topics

logger = logging.getLogger(__name__)

SHARE_SECONDS = 5
RETRY_SECONDS = 15
WAIT_SECONDS = 2  # for an example, after which its event leaves without it
ERASING_SECONDS = 30  # for so long, other workers' tallies may still hold what was erased
KEPT_BYTES, RESTATED_AFTER_BYTES = 160 * MIB, 48 * MIB

_FAULTS = (KafkaError, NvstreamError, TimeoutError)


def usage_topic(cluster: Cluster) -> TopicPlan:
    config = {"retention.ms": "-1", "retention.bytes": str(KEPT_BYTES), "segment.bytes": str(16 * MIB)}
    return TopicPlan(f"{cluster.topics.lexicon.removesuffix('.lexicon')}.usage", config, 1)


class UsageLog:
    def __init__(self, cluster: Cluster, usage: Usage, replication: int | None = None) -> None:
        self.is_behind = True  # so its counts would mislead
        self.started = asyncio.Event()  # it is connected, or has failed to be
        self._cluster, self._usage, self._replication = cluster, usage, replication
        self._partition = TopicPartition(usage_topic(cluster).name, 0)
        self._writer = secrets.token_hex(8)
        self._clients: tuple[Publisher, AIOKafkaConsumer] | None = None
        self._position = self._unstated_bytes = 0
        self._spoiled_to = 0  # the offset after the last tally that holds what is no longer kept
        self._erasures: list[tuple[float, Callable[[str], object]]] = []
        usage.start_sharing()

    def forget(self, holds_it: Callable[[str], object]) -> None:
        self._usage.forget(holds_it)
        self._erasures.append((time.monotonic() + ERASING_SECONDS, holds_it))

    async def run(self) -> None:
        """Until it is cancelled."""
        while True:
            try:
                await self._connect_and_run()
            except* _FAULTS as faults:
                cause = describe(faults.exceptions[0])
                logger.warning("Counting usage alone for now, since %s fails: %s", self._partition.topic, cause)
            finally:
                self._clients = None
            self.is_behind = False
            self.started.set()
            await asyncio.sleep(RETRY_SECONDS)

    async def share(self, with_counts: bool = True) -> None:
        if self._clients:
            await self._briefly(self._publish(self._clients[0], self._usage.take_unshared(with_counts).parts()))

    async def illustrated(self, events: list[Event]) -> list[Event]:
        """With their examples, which another worker may have shared only a moment ago."""

        async def reach(probe: AIOKafkaConsumer) -> None:
            end = (await probe.end_offsets([self._partition]))[self._partition]
            while self._position < end:
                await asyncio.sleep(0.01)

        is_lacking = any(event.count and not self._usage.examples(event.variant) for event in events)
        if is_lacking and self._usage.keeps_examples and self._clients and not self.is_behind:
            await self._briefly(reach(self._clients[1]))
        return list(map(self._usage.illustrated, events))

    async def _briefly(self, step: Coroutine[Any, Any, None]) -> None:
        """After one miss nothing waits for the topic until it has taken a record again."""
        try:
            await asyncio.wait_for(step, WAIT_SECONDS)
        except _FAULTS:
            self._clients = None

    async def _connect_and_run(self) -> None:
        await ensure_topics(self._cluster, [usage_topic(self._cluster)], replication=self._replication)
        async with (
            Publisher(self._cluster, COMMAND_PATIENCE) as publisher,
            open_reader(self._cluster, [self._partition]) as tail,
            open_reader(self._cluster, []) as probe,  # a question would queue behind the tail's long poll
            asyncio.TaskGroup() as tasks,
        ):
            if self._position:
                tail.seek(self._partition, self._position)
            tasks.create_task(self._follow(tail, (await probe.end_offsets([self._partition]))[self._partition]))
            while True:
                await self._publish(publisher, self._usage.take_unshared().parts())
                self._clients = publisher, probe
                self.started.set()
                # Each worker's threshold is its own, so that seldom two restate at once.
                is_due = self._spoiled_to or self._unstated_bytes > RESTATED_AFTER_BYTES + int(self._writer[:6], 16)
                if is_due and not self.is_behind:
                    spoiled_to, self._spoiled_to = self._spoiled_to, 0
                    self._unstated_bytes = 0
                    await self._publish(publisher, list(replace(self._usage.whole(), is_whole=True).parts()))
                    if spoiled_to:
                        await self._delete_before(spoiled_to)
                await asyncio.sleep(SHARE_SECONDS)

    async def _follow(self, tail: AIOKafkaConsumer, end: int) -> None:
        while True:
            self._position = await tail.position(self._partition)
            self.is_behind = self.is_behind and self._position < end
            for message in (await fetch(tail)).get(self._partition, ()):
                with suppress(StorageError):  # a stray record, or one of a later release
                    tally = decode_tally(message.value or b"")
                    self._unstated_bytes = 0 if tally.is_whole else self._unstated_bytes + len(message.value)
                    if self._clean(tally) or is_of_release_2(message.value):
                        self._spoiled_to = message.offset + 1
                    if tally.writer != self._writer:
                        self._usage.add(tally)
                await asyncio.sleep(0)

    def _clean(self, tally: Tally) -> bool:
        """Whether it held an erased term, or sentences from before this worker, which keeps none, was started."""
        self._erasures = [erasure for erasure in self._erasures if erasure[0] > time.monotonic()]
        erased = [tally.forget(holds_it) for _, holds_it in self._erasures]
        return any(erased) or bool(tally.examples and self.is_behind and not self._usage.keeps_examples)

    async def _delete_before(self, offset: int) -> None:
        try:
            await delete_before(self._cluster, self._partition, offset)
        except _FAULTS as error:
            logger.warning("%s still holds text that is no longer kept: %s", self._partition.topic, describe(error))

    async def _publish(self, publisher: Publisher, parts: Iterable[Tally]) -> None:
        if outgoing := [Outgoing(None, encode_tally(replace(part, writer=self._writer))) for part in parts]:
            await publisher.publish(self._partition.topic, 0, outgoing)


class UsageTopic:
    """For a command, which reads the counts once and appends its own."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster, self._plan = cluster, usage_topic(cluster)

    def load(self, usage: Usage) -> None:
        usage.start_sharing()
        self._try(self._read(usage))

    def add(self, usage: Usage) -> None:
        if parts := list(usage.take_unshared().parts()):
            self._try(self._append(parts))

    def forget(self, holds_it: Callable[[str], object]) -> None:
        """Write the whole anew, and delete all before it."""
        with Blocking() as kafka:
            end = kafka.run(self._read(usage := Usage(keeps_examples=True)))
            usage.forget(holds_it)
            kafka.run(self._append(replace(usage.whole(), is_whole=True).parts()))
            kafka.run(delete_before(self._cluster, TopicPartition(self._plan.name, 0), end))

    async def _read(self, usage: Usage) -> int:
        """Returns the offset that it has reached."""
        end = 0
        await ensure_topics(self._cluster, [self._plan])
        async with open_reader(self._cluster, [TopicPartition(self._plan.name, 0)]) as reader:
            async for messages in read_to_end(reader):
                end = messages[-1].offset + 1
                for message in messages:
                    with suppress(StorageError):
                        usage.add(decode_tally(message.value or b""))
        return end

    async def _append(self, parts: Iterable[Tally]) -> None:
        async with Publisher(self._cluster, COMMAND_PATIENCE) as publisher:
            await publisher.publish(self._plan.name, 0, [Outgoing(None, encode_tally(part)) for part in parts])

    def _try(self, step: Coroutine[Any, Any, object]) -> None:
        try:
            with Blocking() as kafka:
                kafka.run(step)
        except _FAULTS as error:
            logger.warning("Going on without the stream's counts, since %s fails: %s", self._plan.name, describe(error))
