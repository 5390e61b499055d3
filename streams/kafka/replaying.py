"""Sends dead letters back to their input topic."""

import math
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from aiokafka import AIOKafkaConsumer, TopicPartition

from streams.kafka.bookmarks import bookmarks_name, load_bookmarks, save_bookmark
from streams.kafka.clients import open_reader
from streams.kafka.cluster import BrokerError, Cluster
from streams.kafka.letters import TIMESTAMP, DeadLetter
from streams.kafka.publisher import COMMAND_PATIENCE, Outgoing, Publisher
from streams.kafka.reading import read_to_end
from streams.kafka.topics import bookmark_topic, ensure_topics, partitions_of, settings_of

_UNKNOWN_RETENTION_MS = 3_600_000


@dataclass
class Replay:
    cluster: Cluster
    report: Callable[[str], None]  # hears of each letter that cannot be sent
    warn: Callable[[str], None]
    again: bool = False

    async def show(self, write: Callable[[bytes], None]) -> int:
        count = 0
        async with self._reader() as (reader, _):
            async for records in read_to_end(reader):
                for letter in self._whole([DeadLetter.read(record) for record in records]):
                    write(letter.as_json())
                    count += 1
        return count

    async def send(self) -> int:
        partitions = {topic: len(await partitions_of(self.cluster, topic)) for topic in self.cluster.inputs}
        count = 0
        oldest = await self._oldest_timestamp()
        remembers = await self._prepare_bookmarks()
        async with self._reader() as (reader, replayed), Publisher(self.cluster, COMMAND_PATIENCE) as publisher:
            async for records in read_to_end(reader):
                letters = self._whole([DeadLetter.read(record) for record in records])
                for (origin, partition), group in groupby(letters, attrgetter("topic", "partition")):
                    run, topic = list(group), origin if origin in partitions else self.cluster.topics.tokens
                    refusals = await publisher.publish(
                        topic, partition % partitions[topic], [_dated(each.original, oldest) for each in run]
                    )
                    for position, cause in refusals:
                        self.report(f"{run[position].source}: {cause}")
                    count += len(run) - len(refusals)
                last = records[-1]
                if last.offset + 1 > replayed[source := TopicPartition(last.topic, last.partition)]:
                    if remembers:
                        await save_bookmark(self.cluster, publisher, last)
                    await reader.commit({source: last.offset + 1})
        return count

    async def _oldest_timestamp(self) -> float:
        """Kafka counts retention from a record's timestamp, and a replayed record is to have half of it left."""
        topics = *self.cluster.inputs, self.cluster.topics.normalized
        settings = [await settings_of(self.cluster, topic) or {} for topic in topics]
        retentions = [int(config.get("retention.ms", _UNKNOWN_RETENTION_MS)) for config in settings]
        return time.time() * 1000 - min((each for each in retentions if each >= 0), default=math.inf) / 2

    async def _prepare_bookmarks(self) -> bool:
        try:
            await ensure_topics(self.cluster, [bookmark_topic(bookmarks_name(self.cluster))])
        except BrokerError as error:
            self.warn(f"{error}. Until then, replay forgets its place when Kafka expires its group's offsets")
            return False
        return True

    def _whole(self, letters: list[DeadLetter]) -> list[DeadLetter]:
        for letter in letters:
            if letter.truncated:
                self.report(f"{letter.source}: its dead letter has only the first bytes; send the original again")
        return [letter for letter in letters if not letter.truncated]

    @asynccontextmanager
    async def _reader(self) -> AsyncIterator[tuple[AIOKafkaConsumer, dict[TopicPartition, int]]]:
        """And how far earlier replays came. Release 1 kept that in the group's offsets alone."""
        dead = self.cluster.topics.dead
        partitions = await partitions_of(self.cluster, dead)
        bookmarks = await load_bookmarks(self.cluster)
        async with open_reader(self.cluster, partitions, group_id=f"{dead}.replay") as reader:
            firsts = await reader.beginning_offsets(partitions)
            replayed = {at: max(bookmarks.get(at, 0), await reader.committed(at) or 0) for at in partitions}
            for partition, first in firsts.items():
                reader.seek(partition, first if self.again else max(first, replayed[partition]))
            yield reader, replayed


def _dated(record: Outgoing, oldest: float) -> Outgoing:
    if record.timestamp is None or record.timestamp >= oldest:
        return record
    return Outgoing(record.key, record.value, [*record.headers, (TIMESTAMP, b"%d" % record.timestamp)])
