"""Keeps the lexicon's log short: writes a checkpoint now and then, and later deletes what lies before it."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from aiokafka import TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, RecordsToDelete
from aiokafka.errors import KafkaError

from nvcore.lexicon.erasure import is_erasure
from streams.kafka.checkpoints import Collector
from streams.kafka.clients import describe, with_admin
from streams.kafka.cluster import BrokerError, Cluster
from streams.kafka.ledger import record_of
from streams.kafka.lexicon_log import LexiconLog
from streams.kafka.topics import Config

logger = logging.getLogger(__name__)

CHECK_SECONDS = 60
# A reader whose place is deleted has to start again, so the slow ones are given time to pass it.
GRACE_SECONDS = 600
GROWTH = 4  # times the last checkpoint's size
SHORTEST_RETENTION_SECONDS = 3600  # assumed of a managed topic that does not tell


@dataclass(kw_only=True)
class Checkpointer:
    log: LexiconLog
    cluster: Cluster
    group: str
    limit: int  # the bytes of log that never call for a checkpoint; 0 keeps the log whole
    settings: Config | None  # the topic's
    _collector: Collector = field(default_factory=Collector)
    _read_to: int = 0
    _times: dict[int, float] = field(default_factory=dict)  # of the checkpoints, by their offsets
    _dropped_at: int = -1  # the offset of the last record that dropped terms for good
    _latest_bytes: int = 0
    _written_at: float | None = None  # the last checkpoint's time, or else the first record's
    _grown: int = 0  # bytes since

    async def run(self, on_duty: Callable[[], bool]) -> None:
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            try:
                if on_duty():
                    await self.maintain()
            except (KafkaError, BrokerError) as error:
                logger.warning("Cannot shorten %s, and will try again: %s", self.log.ledger.name, describe(error))

    async def maintain(self) -> None:
        span = await self.log.reader.span()
        await self._measure(span)
        age = time.time() - (self._written_at or time.time())
        if self.log.lexicon.version and self._is_due(age):
            await self.log.write_checkpoint()
            logger.info("Wrote a checkpoint to %s", self.log.ledger.name)
        self._times = {offset: at for offset, at in self._times.items() if offset >= span.start}
        if self.limit and self._ripe(span.start):
            await with_admin(self.cluster, partial(self._trim, span.start))
        self.log.ledger.forget(span.start)

    def _is_due(self, age: float) -> bool:
        """The log holds dropped terms, has outgrown the lexicon, or will soon lose its last checkpoint to retention."""
        if self.limit and self._dropped_at > max(self._times, default=-1):
            return True
        if self.limit and self._grown > max(self.limit, GROWTH * self._latest_bytes):
            return True
        if self.settings is None:
            return self.cluster.managed_topics and age > SHORTEST_RETENTION_SECONDS / GROWTH
        milliseconds, size = (int(self.settings.get(f"retention.{unit}", -1)) for unit in ("ms", "bytes"))
        return 0 <= milliseconds < GROWTH * age * 1000 or 0 <= size < GROWTH * self._grown

    async def _measure(self, span: range) -> None:
        async for message in self.log.reader.read(max(self._read_to, span.start), span.stop):
            self._read_to = message.offset + 1
            self._grown += message.serialized_value_size
            self._written_at = self._written_at or message.timestamp / 1000
            if checkpoint := self._collector.note(message):
                self._latest_bytes, self._grown = sum(map(len, checkpoint.parts.values())), 0
                self._written_at = self._times[checkpoint.offset] = message.timestamp / 1000
            elif (record := record_of(message)) and (is_erasure(record) or record.rejudged):  # which ends a migration
                self._dropped_at = message.offset

    def _ripe(self, start: int) -> list[int]:
        """The checkpoints that have records before them, and that every reader has had time to pass."""
        return [offset for offset, at in self._times.items() if offset > start and time.time() - at >= GRACE_SECONDS]

    async def _trim(self, start: int, admin: AIOKafkaAdminClient) -> None:
        partition = TopicPartition(self.log.ledger.name, 0)
        announced = (await admin.list_consumer_group_offsets(self.group, partitions=[partition])).get(partition)
        if offset := max((each for each in self._ripe(start) if announced and each <= announced.offset), default=0):
            await admin.delete_records({partition: RecordsToDelete(offset)})
            logger.info("Deleted the records of %s before its checkpoint at offset %d", partition.topic, offset)
