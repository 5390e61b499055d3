"""Turns a batch of input records into output records and dead letters, and waits until Kafka has them all."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from operator import attrgetter
from typing import TYPE_CHECKING

from aiokafka import ConsumerRecord, TopicPartition

from nvcore.errors import InputError
from streams.kafka.cluster import BrokerError
from streams.kafka.delivery import Outlets
from streams.kafka.letters import SOURCE, dead_letter, source_of, source_prefix, stub_letter
from streams.kafka.publisher import Outgoing, Publisher, Refusal
from streams.kafka.record_batches import CutShort, NonUtf8Name
from streams.worker.metrics import Metrics

if TYPE_CHECKING:
    from streams.kafka.registry import SchemaRegistry

logger = logging.getLogger(__name__)

SLICE_BYTES = 512 * 1024

Transform = Callable[[list[bytes]], Awaitable[Sequence[bytes | InputError]]]
RecordTransform = Callable[[list[ConsumerRecord], list[bytes]], Awaitable[Sequence[bytes | InputError]]]
Result = bytes | InputError | None  # None is a tombstone, which stays one
Refused = tuple[ConsumerRecord, str]


@dataclass(kw_only=True)
class Relay:
    """`transform` answers each record that has a value; an InputError in place of bytes makes a dead letter."""

    output: str
    dead: str
    transform: RecordTransform
    metrics: Metrics
    registry: "SchemaRegistry | None" = None  # `transform` then gets each value as JSON

    async def __call__(self, records: list[ConsumerRecord], outlets: Outlets) -> None:
        started = time.monotonic()
        for part, values in self._slices(records):
            await self._relay(part, values, outlets)
        self.metrics.batch_seconds.observe(time.monotonic() - started)
        if (oldest := min(map(attrgetter("timestamp"), records))) > 0:
            self.metrics.latency_seconds.observe(max(0.0, time.time() - oldest / 1000))

    def _slices(self, records: list[ConsumerRecord]) -> Iterator[tuple[list[ConsumerRecord], list[Result]]]:
        """Parts with their values, so small that the event loop, which also answers probes, is never held for long."""
        start, size, values = 0, 0, []
        for end, record in enumerate(records, 1):
            values.append(value := self.registry.unframe(record) if self.registry else record.value)
            size += len(value) if isinstance(value, bytes) else record.serialized_value_size
            if size >= SLICE_BYTES or end == len(records):
                yield records[start:end], values
                start, size, values = end, 0, []

    async def _relay(self, records: list[ConsumerRecord], values: list[Result], outlets: Outlets) -> None:
        live = [record for record, value in zip(records, values, strict=True) if isinstance(value, bytes)]
        results: Sequence[Result] = await self.transform(live, [each for each in values if isinstance(each, bytes)])
        if len(live) < len(records):
            rest = iter(results)
            results = [next(rest) if isinstance(value, bytes) else value for value in values]
        cuts = accumulate((len(list(run)) for _, run in groupby(map(attrgetter("partition"), records))), initial=0)
        runs = (self._publish(records[start:end], results[start:end], outlets) for start, end in pairwise(cuts))
        refused = sum(await asyncio.gather(*runs))
        self.metrics.dead_letters.inc(refused)
        self.metrics.count_documents(len(records) - refused)

    async def _publish(self, run: list[ConsumerRecord], results: Sequence[Result], outlets: Outlets) -> int:
        """Publish what came of one partition, and return how many of its records are dead letters."""
        refused: list[Refused] = []
        sources, outputs, origin = [], [], source_prefix(run[0])
        spent = self.registry and self.registry.HEADER  # it describes the input's value, so the output goes without it
        for record, result in zip(run, results, strict=True):
            headers = [(SOURCE, b"%b%d" % (origin, record.offset))]
            if record.headers:
                result = _header_fault(record) or result
                headers[:0] = [header for header in record.headers if header[0] != spent]
            if isinstance(result, InputError):
                refused.append((record, str(result)))
                continue
            outputs.append(Outgoing(record.key, result, headers, record.timestamp if record.timestamp >= 0 else None))
            sources.append(record)
        source = TopicPartition(run[0].topic, run[0].partition)
        publisher = await outlets(source)
        refused += [(sources[position], cause) for position, cause in await self._deliver(publisher, source, outputs)]
        if refused:
            await self._bury(publisher, refused)
        return len(refused)

    async def _deliver(self, publisher: Publisher, source: TopicPartition, outputs: list[Outgoing]) -> list[Refusal]:
        count = await publisher.partition_count(source.topic, source.partition + 1)
        if source.partition < count == await publisher.partition_count(self.output):
            # Whatever partitioner wrote the input, the output is partitioned like it.
            return await publisher.publish(self.output, source.partition, outputs)
        return await publisher.spread(self.output, outputs, unkeyed=source.partition)

    async def _bury(self, publisher: Publisher, refused: list[Refused]) -> None:
        refused.sort(key=lambda pair: pair[0].offset)
        too_large = await publisher.publish(self.dead, 0, [dead_letter(*pair) for pair in refused])
        stubs = [stub_letter(*refused[position]) for position, _ in too_large]
        if failures := await publisher.publish(self.dead, 0, stubs):
            raise BrokerError(f"cannot write a dead letter: {failures[0].cause}")
        first, cause = refused[0]
        logger.warning(
            "Refused %d to %s, the first at %s: %s", len(refused), self.dead, source_of(first).decode(), cause
        )


def _header_fault(record: ConsumerRecord) -> InputError | None:
    for name, _ in record.headers:
        if isinstance(name, CutShort):
            return InputError(name)
        if isinstance(name, NonUtf8Name):
            return InputError(f"the header name {name} is not UTF-8, so the dead letter has it with escapes")
    return None
