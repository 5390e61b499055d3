"""Reads any stretch of the lexicon's topic, beside the tail that follows its end."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import OffsetOutOfRangeError

from streams.kafka.clients import fetch, open_reader, span_of
from streams.kafka.cluster import BrokerError, Cluster

READER_OPTIONS = {"auto_offset_reset": "none", "max_partition_fetch_bytes": 8 * 1024 * 1024}


class RangeReader:
    def __init__(self, reader: AIOKafkaConsumer, partition: TopicPartition) -> None:
        self._reader, self._partition = reader, partition
        self._reading = asyncio.Lock()
        reader.seek(partition, 0)
        reader.pause(partition)

    async def span(self) -> range:
        return await span_of(self._reader, self._partition)

    async def end(self) -> int:
        return int((await self._reader.end_offsets([self._partition]))[self._partition])

    async def read(self, start: int, end: int) -> AsyncGenerator[ConsumerRecord, None]:
        """The records at these offsets, whether accepted or not. Close it before the next read."""
        async with self._reading:
            self._reader.seek(self._partition, start)
            self._reader.resume(self._partition)
            try:
                while await self._reader.position(self._partition) < end:
                    for message in (await fetch(self._reader)).get(self._partition, ()):
                        if message.offset < end:
                            yield message
            except OffsetOutOfRangeError:
                raise BrokerError(f"{self._partition.topic} lost records while it was read; start again") from None
            finally:
                self._reader.pause(self._partition)


@asynccontextmanager
async def open_range_reader(cluster: Cluster) -> AsyncIterator[RangeReader]:
    """It has connections of its own: each answers in order, so a question would queue behind the tail's long poll."""
    partition = TopicPartition(cluster.topics.lexicon, 0)
    async with open_reader(cluster, [partition], fetch_max_wait_ms=10, **READER_OPTIONS) as reader:
        yield RangeReader(reader, partition)
