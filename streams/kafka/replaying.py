"""Sends dead letters back to the input topic. A consumer group remembers how far earlier replays came."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from aiokafka import AIOKafkaConsumer, TopicPartition

from streams.kafka.clients import open_reader
from streams.kafka.cluster import Cluster
from streams.kafka.letters import DeadLetter
from streams.kafka.publisher import COMMAND_PATIENCE, Publisher
from streams.kafka.reading import read_to_end
from streams.kafka.topics import partitions_of


@dataclass
class Replay:
    cluster: Cluster
    report: Callable[[str], None]  # hears of each letter that cannot be sent
    again: bool = False

    async def show(self, write: Callable[[bytes], None]) -> int:
        count = 0
        async with self._reader() as reader:
            async for records in read_to_end(reader):
                for letter in self._whole([DeadLetter.read(record) for record in records]):
                    write(letter.as_json())
                    count += 1
        return count

    async def send(self) -> int:
        topic = self.cluster.topics.tokens
        partitions = len(await partitions_of(self.cluster, topic))
        count = 0
        async with self._reader() as reader, Publisher(self.cluster, COMMAND_PATIENCE) as publisher:
            async for records in read_to_end(reader):
                letters = self._whole([DeadLetter.read(record) for record in records])
                for partition, group in groupby(letters, attrgetter("partition")):
                    run = list(group)
                    refusals = await publisher.publish(topic, partition % partitions, [each.original for each in run])
                    for position, cause in refusals:
                        self.report(f"{run[position].source}: {cause}")
                    count += len(run) - len(refusals)
                last = records[-1]
                await reader.commit({TopicPartition(last.topic, last.partition): last.offset + 1})
        return count

    def _whole(self, letters: list[DeadLetter]) -> list[DeadLetter]:
        for letter in letters:
            if letter.truncated:
                self.report(f"{letter.source}: its letter holds only the start of it; send it again from its origin")
        return [letter for letter in letters if not letter.truncated]

    @asynccontextmanager
    async def _reader(self) -> AsyncIterator[AIOKafkaConsumer]:
        dead = self.cluster.topics.dead
        partitions = await partitions_of(self.cluster, dead)
        async with open_reader(self.cluster, partitions, group_id=f"{dead}.replay") as reader:
            if self.again:
                await reader.seek_to_beginning()
            yield reader
