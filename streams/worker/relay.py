"""Turns a batch of input records into output records and dead letters, and waits until Kafka has them all."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from aiokafka import ConsumerRecord

from nvcore.errors import InputError
from streams.kafka.cluster import BrokerError
from streams.kafka.letters import SOURCE, dead_letter, source_of, stub_letter
from streams.kafka.publisher import Outgoing, Publisher
from streams.worker.metrics import Metrics

logger = logging.getLogger(__name__)

SLICE_BYTES = 512 * 1024

Transform = Callable[[list[bytes]], Awaitable[Sequence[bytes | InputError]]]
Refused = tuple[ConsumerRecord, str]


@dataclass(kw_only=True)
class Relay:
    """`transform` gives one result for each value; an InputError in place of bytes makes a dead letter."""

    output: str
    dead: str
    transform: Transform
    publisher: Publisher
    metrics: Metrics

    async def __call__(self, records: list[ConsumerRecord]) -> None:
        started = time.monotonic()
        for part in _slices(records):
            await self._relay(part)
        self.metrics.batch_seconds.observe(time.monotonic() - started)
        if (oldest := min(record.timestamp for record in records)) > 0:
            self.metrics.latency_seconds.observe(max(0.0, time.time() - oldest / 1000))

    async def _relay(self, records: list[ConsumerRecord]) -> None:
        results = iter(await self.transform([record.value for record in records if record.value is not None]))
        refused: list[Refused] = []
        deliveries = []
        for _, run in groupby(records, attrgetter("partition")):
            sources, outputs = [], []
            for record in run:
                result = None if record.value is None else next(results)  # a tombstone stays one
                if isinstance(result, InputError):
                    refused.append((record, str(result)))
                    continue
                headers = [*record.headers, (SOURCE, source_of(record))]
                outputs.append(
                    Outgoing(record.key, result, headers, record.timestamp if record.timestamp >= 0 else None)
                )
                sources.append(record)
            if outputs:
                deliveries.append(self._deliver(sources, outputs))
        for rejected in await asyncio.gather(*deliveries):
            refused += rejected
        if refused:
            await self._bury(refused)
        self.metrics.count_documents(len(records) - len(refused))

    async def _deliver(self, sources: list[ConsumerRecord], outputs: list[Outgoing]) -> list[Refused]:
        topic, partition = sources[0].topic, sources[0].partition
        count = self.publisher.partition_count
        if await count(topic) == await count(self.output):
            # Whatever partitioner wrote the input, the output is partitioned like it.
            refusals = await self.publisher.publish(self.output, partition, outputs)
        else:
            refusals = await self.publisher.spread(self.output, outputs, unkeyed=partition)
        return [(sources[position], cause) for position, cause in refusals]

    async def _bury(self, refused: list[Refused]) -> None:
        refused.sort(key=lambda pair: (pair[0].partition, pair[0].offset))
        too_large = await self.publisher.publish(self.dead, 0, [dead_letter(*pair) for pair in refused])
        stubs = [stub_letter(*refused[position]) for position, _ in too_large]
        if failures := await self.publisher.publish(self.dead, 0, stubs):
            raise BrokerError(f"cannot write a dead letter: {failures[0].cause}")
        self.metrics.dead_letters.inc(len(refused))
        first, cause = refused[0]
        logger.warning(
            "Refused %d to %s, the first at %s: %s", len(refused), self.dead, source_of(first).decode(), cause
        )


def _slices(records: list[ConsumerRecord]) -> Iterator[list[ConsumerRecord]]:
    """Parts small enough that the event loop, which also answers probes, is never held for long."""
    start = size = 0
    for end, record in enumerate(records, 1):
        size += record.serialized_value_size
        if size >= SLICE_BYTES or end == len(records):
            yield records[start:end]
            start, size = end, 0
