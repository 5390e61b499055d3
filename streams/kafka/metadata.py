"""Asks the cluster who leads what, without ever waiting long for one broker."""

import asyncio
import random
import time
from collections.abc import Iterable

from aiokafka.conn import AIOKafkaConnection, collect_hosts, create_conn
from aiokafka.errors import KafkaConnectionError, KafkaError
from aiokafka.protocol.api import Response
from aiokafka.protocol.metadata import MetadataRequest

from streams.kafka.cluster import Cluster

ANSWER_SECONDS = 5
# A broker that is cut off from the others goes on answering with what it last knew.
RECONNECT_SECONDS = 60

Address = tuple[str, int]

_failed_at: dict[Address, float] = {}  # shared, so that a new client does not begin with a broker that is frozen


class MetadataClient:
    """Keeps one connection for metadata alone, so that the question never queues behind a stuck request."""

    def __init__(self, cluster: Cluster, seconds: float = ANSWER_SECONDS) -> None:
        self.address: Address | None = None  # of the broker that answered last
        self.answered = False  # whether any answered the last question
        self._cluster = cluster
        self._seconds = seconds
        self._connection: AIOKafkaConnection | None = None
        self._connected_at = 0.0
        self._asking = asyncio.Lock()

    async def ask(self, topics: list[str] | None, known: Iterable[Address] = ()) -> Response:
        """The first answer from the known brokers or, failing them, the bootstrap list. None asks for every topic."""
        request = MetadataRequest(topics, allow_auto_topic_creation=False)
        brokers = list(known)
        random.shuffle(brokers)
        bootstrap = [(host, port) for host, port, _family in collect_hosts(self._cluster.broker.split(","))]
        addresses = sorted(dict.fromkeys(brokers + bootstrap), key=lambda address: _failed_at.get(address, 0))
        async with self._asking:
            if self.address and self._connection and time.monotonic() - self._connected_at < RECONNECT_SECONDS:
                addresses.insert(0, self.address)
            else:
                self.close()
            for address in addresses:
                try:
                    async with asyncio.timeout(self._seconds):
                        response = await (self._connection or await self._connect(address)).send(request)
                    if not response.brokers:  # so Kafka answers a client whose token it has refused
                        raise KafkaConnectionError("it lists no broker")
                    self.answered = True
                    return response
                except (OSError, KafkaError) as error:
                    failure = error
                    _failed_at[address] = time.monotonic()
                    self.close()
        self.answered = False
        raise failure

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    async def _connect(self, address: Address) -> AIOKafkaConnection:
        self._connection = await create_conn(*address, client_id="nvstream", **self._cluster.security.client_options)
        self.address, self._connected_at = address, time.monotonic()
        return self._connection
