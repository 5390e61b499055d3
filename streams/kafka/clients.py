"""Opens aiokafka's clients, and words their failures for the user."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator, Coroutine
from contextlib import AbstractAsyncContextManager, ExitStack, asynccontextmanager, closing
from typing import Any, Self, TypeVar

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.conn import collect_hosts, create_conn
from aiokafka.errors import KafkaError
from aiokafka.protocol.metadata import MetadataRequest

from streams.kafka.cluster import BrokerError, Cluster

T = TypeVar("T")

CONNECT_SECONDS = 10
CLOSE_SECONDS = 3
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
    security = cluster.security.client_options
    failure: Exception | None = None
    for host, port, _family in collect_hosts(cluster.broker.split(","), randomize=False):
        try:
            connection = await create_conn(host, port, request_timeout_ms=CONNECT_SECONDS * 1000, **security)
            with closing(connection):
                await connection.send(MetadataRequest([]))  # a broker that wants a login hangs up only now
            return
        except (OSError, KafkaError) as error:
            failure = error
    assert failure is not None
    raise BrokerError(f"cannot connect to Kafka at {cluster.broker}: {_explain(failure)}")


def _explain(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message}); check --tls-ca and the host name"
    if isinstance(error, TimeoutError):
        return f"no answer in {CONNECT_SECONDS} s; check the address, and whether it needs --tls"
    if "Authentication" in type(error).__name__ or "Sasl" in type(error).__name__:
        return f"the login was refused ({describe(error)}); check the SASL user, password and mechanism"
    if isinstance(error, KafkaError | ssl.SSLError | ConnectionResetError):
        return "it closed the connection; check that it is Kafka, and whether it needs --tls or SASL"
    return f"{describe(error)}; check that a broker runs there"


@asynccontextmanager
async def open_admin(cluster: Cluster) -> AsyncIterator[AIOKafkaAdminClient]:
    await check_reachable(cluster)
    admin = AIOKafkaAdminClient(request_timeout_ms=REQUEST_TIMEOUT_MS, **cluster.client_options)
    try:
        await admin.start()
        yield admin
    except KafkaError as error:
        raise BrokerError(f"Kafka at {cluster.broker} refused a request ({describe(error)})") from error
    finally:
        await admin.close()


@asynccontextmanager
async def open_reader(
    cluster: Cluster, partitions: list[TopicPartition], **options: Any
) -> AsyncIterator[AIOKafkaConsumer]:
    """A consumer of just these partitions, which joins no group and commits nothing by itself."""
    defaults = {"auto_offset_reset": "earliest", "isolation_level": "read_committed"}
    reader = AIOKafkaConsumer(
        enable_auto_commit=False, request_timeout_ms=REQUEST_TIMEOUT_MS, **cluster.client_options, **defaults | options
    )
    try:
        await reader.start()
        reader.assign(partitions)
        yield reader
    finally:
        await close_consumer(reader)


async def fetch(
    consumer: AIOKafkaConsumer, *partitions: TopicPartition, seconds: float = 1
) -> dict[TopicPartition, list[ConsumerRecord]]:
    """`getmany`, except that it fails once aiokafka's fetching task has died, which would pass for an idle topic."""
    fetched: dict[TopicPartition, list[ConsumerRecord]] = await consumer.getmany(*partitions, timeout_ms=seconds * 1000)
    if not fetched and consumer._fetcher.error_future.done() and not consumer._closed:
        raise BrokerError("the Kafka client has stopped fetching after an error of its own; start again")
    return fetched


async def close_consumer(consumer: AIOKafkaConsumer) -> None:
    """aiokafka's `stop` cancels its own tasks, and now and then trips over one of those or waits for it for ever."""
    stopping = asyncio.create_task(consumer.stop())
    await asyncio.wait([stopping], timeout=CLOSE_SECONDS)
    stopping.cancel()
    stopping.add_done_callback(lambda _: stopping.cancelled() or stopping.exception())
    await consumer._client.close()
