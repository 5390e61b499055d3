"""Reads single records of the input again, by their topic, partition and offset."""

import asyncio
from collections.abc import Iterable
from contextlib import AsyncExitStack, suppress

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import KafkaError

from nvcore.discovery.tally import Place
from streams.kafka.clients import fetch, open_reader
from streams.kafka.cluster import BrokerError, Cluster

WAIT_SECONDS = 5
# A broker always sends the first batch whole, so this small a fetch brings that one alone.
_OPTIONS = {"auto_offset_reset": "none", "fetch_max_wait_ms": 10, "max_partition_fetch_bytes": 1024}


class RecordReader(AsyncExitStack):
    """It connects at the first question, and keeps no record."""

    def __init__(self, cluster: Cluster) -> None:
        super().__init__()
        self._cluster = cluster
        self._reader: AIOKafkaConsumer | None = None
        self._reading = asyncio.Lock()

    async def read(self, places: Iterable[Place]) -> list[ConsumerRecord]:
        """Without those that Kafka has deleted, or does not send in time."""
        found = []
        with suppress(TimeoutError):
            async with asyncio.timeout(WAIT_SECONDS), self._reading:
                for topic, number, offset in places:
                    with suppress(KafkaError, BrokerError):
                        if topic in self._cluster.inputs:
                            found += await self._read(TopicPartition(topic, number), offset)
        return found

    async def _read(self, partition: TopicPartition, offset: int) -> list[ConsumerRecord]:
        reader = self._reader = self._reader or await self.enter_async_context(
            open_reader(self._cluster, [], **_OPTIONS)
        )
        if partition not in reader.assignment():
            reader.assign([*reader.assignment(), partition])
            reader.pause(*reader.assignment())
        reader.seek(partition, offset)
        reader.resume(partition)
        try:
            while await reader.position(partition) <= offset:
                if records := (await fetch(reader, partition, is_input=True)).get(partition):
                    return [record for record in records if record.offset == offset and record.value]
            return []
        finally:
            reader.pause(partition)
