"""Opens aiokafka's clients, and words their failures for the user."""

import asyncio
import logging
import ssl
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import AbstractAsyncContextManager, ExitStack, asynccontextmanager, closing
from typing import Any, Self, TypeVar

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, RecordsToDelete
from aiokafka.errors import KafkaError, KafkaTimeoutError

from streams.kafka.cluster import BrokerError, Cluster
from streams.kafka.internals import client_of, has_stopped_fetching, steady
from streams.kafka.metadata import MetadataClient
from streams.kafka.record_batches import Poll, current_poll

T = TypeVar("T")

CONNECT_SECONDS = 10
CLOSE_SECONDS = 3
RETRY_SECONDS = 0.5
SECOND_OPINION_SECONDS = 5
REQUEST_TIMEOUT_MS = 30_000

# Commands report a failure once, in their own words; only a worker shows the client's log.
logging.getLogger("aiokafka").addHandler(logging.NullHandler())


def describe(error: BaseException) -> str:
    """The error in a few words; some of aiokafka's and asyncio's have no text."""
    return str(error) or type(error).__name__


class Blocking(ExitStack):
    """Lets a command that is not asynchronous use Kafka, and turns any failure of Kafka into one line."""

    def __enter__(self) -> Self:
        self._runner = self.enter_context(asyncio.Runner())
        return self

    def run(self, step: Coroutine[Any, Any, T]) -> T:
        try:
            return self._runner.run(step)
        except KafkaError as error:
            raise BrokerError(f"Kafka failed: {describe(error)}") from error

    def enter(self, resource: AbstractAsyncContextManager[T]) -> T:
        """Open a resource until the end of the `with` block."""
        opened = self.run(resource.__aenter__())
        self.callback(lambda: self.run(resource.__aexit__(None, None, None)))
        return opened


async def check_reachable(cluster: Cluster) -> None:
    """Connect and log in once. aiokafka's clients would hide the cause of a failure."""
    with closing(MetadataClient(cluster, CONNECT_SECONDS)) as metadata:
        try:
            await metadata.ask([])  # a broker that wants a login hangs up only at the first question
        except (OSError, KafkaError) as error:
            cause = _explain(error, with_token=bool(cluster.security.sasl_token_provider))
            raise BrokerError(f"cannot connect to Kafka at {cluster.broker}: {cause}") from error


def _explain(error: Exception, with_token: bool) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message}); check --tls-ca and the host name"
    if isinstance(error, TimeoutError):
        return f"no answer in {CONNECT_SECONDS} s; check the address, and whether it needs --tls"
    if "Authentication" in type(error).__name__ or "Sasl" in type(error).__name__:
        remedy = "--sasl-token-provider" if with_token else "the SASL user, password and mechanism"
        return f"the login was refused ({describe(error)}); check {remedy}"
    if isinstance(error, KafkaError) and with_token:  # aiokafka takes a token's refusal for a welcome
        return "it broke off the login; check that it accepts the token, and whether it needs --tls"
    if isinstance(error, KafkaError | ssl.SSLError | ConnectionResetError):
        return "it closed the connection; check that it is Kafka, and whether it needs --tls or SASL"
    return f"{describe(error)}; check that a broker runs there"


async def with_admin(cluster: Cluster, task: Callable[[AIOKafkaAdminClient], Awaitable[T]]) -> T:
    """Run a task that is safe to repeat, and do repeat it if a broker fails under it."""
    await check_reachable(cluster)
    deadline = time.monotonic() + REQUEST_TIMEOUT_MS / 1000
    while True:
        admin = AIOKafkaAdminClient(request_timeout_ms=REQUEST_TIMEOUT_MS, **cluster.client_options)
        steady(admin, cluster)
        try:
            await admin.start()
            return await task(admin)
        except (KafkaError, TimeoutError) as error:
            if not getattr(error, "retriable", True) or time.monotonic() > deadline:
                raise BrokerError(f"Kafka at {cluster.broker} refused a request ({describe(error)})") from error
        finally:
            await admin.close()
        await asyncio.sleep(RETRY_SECONDS)


async def delete_before(cluster: Cluster, partition: TopicPartition, offset: int) -> None:
    await with_admin(cluster, lambda admin: admin.delete_records({partition: RecordsToDelete(offset)}))


def new_consumer(cluster: Cluster, **options: Any) -> AIOKafkaConsumer:
    """One that reads only committed transactions, and commits nothing by itself."""
    defaults = {"auto_offset_reset": "earliest", "request_timeout_ms": REQUEST_TIMEOUT_MS}
    consumer = AIOKafkaConsumer(
        enable_auto_commit=False, isolation_level="read_committed", **cluster.client_options, **defaults | options
    )
    steady(consumer, cluster)
    return consumer


@asynccontextmanager
async def open_reader(
    cluster: Cluster, partitions: list[TopicPartition], **options: Any
) -> AsyncIterator[AIOKafkaConsumer]:
    """A consumer of just these partitions, which joins no group."""
    reader = new_consumer(cluster, **options)
    try:
        await reader.start()
        reader.assign(partitions)
        yield reader
    finally:
        await close_client(reader)


async def fetch(
    consumer: AIOKafkaConsumer, *partitions: TopicPartition, seconds: float = 1, is_input: bool = False
) -> dict[TopicPartition, list[ConsumerRecord]]:
    """`getmany`, except that it fails once aiokafka's fetching task has died, which would pass for an idle topic."""
    current_poll.set(Poll(cuts_short=is_input))
    fetched: dict[TopicPartition, list[ConsumerRecord]] = await consumer.getmany(*partitions, timeout_ms=seconds * 1000)
    if not fetched and has_stopped_fetching(consumer):
        raise BrokerError("the Kafka client has stopped fetching after an error of its own; start again")
    return fetched


async def span_of(consumer: AIOKafkaConsumer, partition: TopicPartition) -> range:
    """The offsets that the partition holds now."""
    first, end = await asyncio.gather(consumer.beginning_offsets([partition]), consumer.end_offsets([partition]))
    return range(first[partition], end[partition])


async def span_without(consumer: AIOKafkaConsumer, partition: TopicPartition, position: int) -> range | None:
    """After a broker has called the position out of range: the partition's offsets, or None if it was mistaken.

    A deposed leader that has not heard the news yet says so of every record written since.
    """
    deadline = time.monotonic() + SECOND_OPINION_SECONDS
    while True:
        try:
            span = await span_of(consumer, partition)
        except KafkaTimeoutError:
            return None
        if span.start <= position <= span.stop:
            return None
        if position < span.start or time.monotonic() > deadline:
            return span
        await asyncio.sleep(RETRY_SECONDS)


async def close_client(owner: AIOKafkaConsumer | AIOKafkaProducer) -> None:
    """aiokafka's `stop` cancels its own tasks, and now and then trips over one of those or waits for it for ever."""
    stopping = asyncio.create_task(owner.stop())
    await asyncio.wait([stopping], timeout=CLOSE_SECONDS)
    stopping.cancel()
    stopping.add_done_callback(lambda _: stopping.cancelled() or stopping.exception())
    await client_of(owner).close()
