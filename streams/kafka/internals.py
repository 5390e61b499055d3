"""All that reaches into aiokafka's private parts, each where its public interface cannot mend a fault.

tests/service/test_internals.py fails if a name that is used here is gone, or if another module uses one.
"""

import asyncio
import logging
from collections import defaultdict
from contextlib import suppress
from typing import Any, cast

from aiokafka import AIOKafkaClient, AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition, errors
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.cluster import ClusterMetadata
from aiokafka.consumer import fetcher
from aiokafka.protocol.produce import ProduceRequest

from streams.kafka.cluster import Cluster
from streams.kafka.metadata import ANSWER_SECONDS, MetadataClient
from streams.kafka.record_batches import TolerantRecords, poll

logger = logging.getLogger("aiokafka")

RETRY_SECONDS = 0.2


class BoundedResult(fetcher.FetchResult):  # type: ignore[misc]
    """What was fetched of one partition. aiokafka's own limits only the number of records that a poll gets."""

    _partition_records: Any

    def getall(self, max_records: int | None = None) -> list[ConsumerRecord]:
        now, records = poll(), list[ConsumerRecord]()
        if now.room <= 0 or not self.check_assignment(self._topic_partition):
            return records
        for record in self._partition_records:
            records.append(record)
            if len(records) == max_records or now.room <= 0:
                self._update_position()
                return records
        self._update_position()
        self._partition_records = None
        return records


fetcher.MemoryRecords, fetcher.FetchResult = TolerantRecords, BoundedResult

# Kafka 4.1 calls these errors retriable. aiokafka says that they are not, or takes them for an unknown one.
RETRIABLE_CODES = (9, 13, 51, 70, 71, 72, 74, 75, 78, 80, 83, 84, 88, 89, 100, 103, 106, 122, 123, 133)
for _code in RETRIABLE_CODES:
    _unlisted = type(f"KafkaError{_code}", (errors.BrokerResponseError,), {"errno": _code, "message": "RETRIABLE"})
    errors.kafka_errors.setdefault(_code, _unlisted).retriable = True


class SteadyClient(AIOKafkaClient):  # type: ignore[misc]
    """The connections of one consumer or producer, made to leave a broker as soon as the cluster has.

    aiokafka's own waits a whole request timeout for each answer of a frozen broker, opens no other connection
    meanwhile, and never returns to the bootstrap list.
    """

    metadata: MetadataClient
    connecting: defaultdict[int, asyncio.Lock]
    closed = False
    doubts = 0  # produce requests that may or may not have been appended

    @property
    def hosts(self) -> list[tuple[Any, ...]]:
        return [(*self.metadata.address, 0)] if self.metadata.address else []

    async def bootstrap(self) -> None:
        try:
            await self.metadata.ask([])
        except OSError as error:
            raise errors.KafkaConnectionError(str(error) or "no broker answers") from error
        await super().bootstrap()

    async def close(self) -> None:
        self.closed = True
        await super().close()
        self.metadata.close()

    async def send(self, node_id: int, request: Any, **options: Any) -> Any:
        if self.closed:  # a transactional producer would try again for ever
            raise errors.IllegalStateError("the client is closed")
        if not isinstance(request, ProduceRequest):
            return await super().send(node_id, request, **options)
        try:
            response = await super().send(node_id, request, **options)
        except errors.KafkaError:
            self.doubts += 1
            raise
        codes = (code for _topic, partitions in response.topics for _partition, code, *_ in partitions)
        self.doubts += any(errors.for_code(code).retriable for code in codes if code)
        return response

    async def _metadata_update(self, cluster_metadata: ClusterMetadata, topics: set[str] | None) -> bool:
        known = [(broker.host, broker.port) for broker in self.cluster.brokers()]
        try:
            response = await self.metadata.ask(None if topics is None else list(topics), known)
        except (OSError, errors.KafkaError) as error:
            logger.warning("No broker answers: %s", str(error) or type(error).__name__)
            await asyncio.sleep(RETRY_SECONDS)
            return False
        cluster_metadata.update_metadata(response)
        for (node_id, _group), connection in list(self._conns.items()):
            broker = self.cluster.broker_metadata(node_id)
            if broker is None or (broker.host, broker.port) != (connection.host, connection.port):
                connection.close()  # which fails the requests that wait on it
        return True

    async def _get_conn(self, node_id: int, **options: Any) -> Any:
        with suppress(TimeoutError):
            async with asyncio.timeout(ANSWER_SECONDS), self.connecting[node_id]:
                return None if self.closed else await super()._get_conn(node_id, **options)
        return None

    @property
    def _get_conn_lock(self) -> asyncio.Lock:
        return asyncio.Lock()  # `_get_conn` holds one for each broker instead


def client_of(owner: AIOKafkaConsumer | AIOKafkaProducer | AIOKafkaAdminClient) -> SteadyClient:
    return cast(SteadyClient, owner.client if isinstance(owner, AIOKafkaProducer) else owner._client)


def steady(owner: AIOKafkaConsumer | AIOKafkaProducer | AIOKafkaAdminClient, cluster: Cluster) -> None:
    """Call before `start`. aiokafka has no way to name the class of a client."""
    client = client_of(owner)
    client.__class__ = SteadyClient
    client.metadata, client.connecting = MetadataClient(cluster), defaultdict(asyncio.Lock)


def has_stopped_fetching(consumer: AIOKafkaConsumer) -> bool:
    """Whether the fetching task has died, after which every topic passes for idle."""
    return bool(consumer._fetcher.error_future.done()) and not client_of(consumer).closed


def take_back_sequence(producer: AIOKafkaProducer, partition: TopicPartition, count: int) -> None:
    """aiokafka counts the records of a refused batch as written, so the next batch would be refused too."""
    producer._txn_manager.increment_sequence_number(partition, -count)
