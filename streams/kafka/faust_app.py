"""The Faust app: one agent for each topic that a worker reads."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Any, cast

import faust
from aiokafka import ConsumerRecord
from faust.app.base import BootStrategy
from faust.types import ConsumerT, StreamT
from mode.utils.queues import FlowControlEvent, ThrowableQueue

from streams.kafka.cluster import Cluster
from streams.kafka.consumer import Batch, BatchConsumer

Handler = Callable[[list[ConsumerRecord]], Awaitable[None]]

COMMIT_SECONDS = 1.0
REBALANCE_SECONDS = 60


class _ConsumerOnly(BootStrategy):
    enable_kafka_producer = False  # Faust's only logs a failed send; handlers use a Publisher


class WorkerApp(faust.App):
    """Gives each topic's batches to its handler. If one raises, its batch stays uncommitted and `on_failure` hears."""

    BootStrategy = _ConsumerOnly
    logger = logging.getLogger("faust")

    def __init__(
        self,
        cluster: Cluster,
        group: str,
        handlers: Mapping[str, Handler],
        session_timeout: float,
        batch_records: int,
        on_failure: Callable[[Exception], None],
    ) -> None:
        self._on_failure = on_failure
        self._client_options = {
            **cluster.client_options,
            "group_id": group,
            "max_poll_records": batch_records,
            "session_timeout_ms": int(session_timeout * 1000),
            "heartbeat_interval_ms": 1000,
            "rebalance_timeout_ms": REBALANCE_SECONDS * 1000,
            "request_timeout_ms": int((max(REBALANCE_SECONDS, session_timeout) + 10) * 1000),
        }
        super().__init__(
            "nvstream",
            broker=[f"kafka://{address}" for address in cluster.broker.split(",")],
            broker_commit_interval=COMMIT_SECONDS,
            stream_recovery_delay=0,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
            loop=asyncio.get_running_loop(),
        )
        for topic, handler in handlers.items():
            self.agent(self.topic(topic), name=topic)(self._agent_for(handler))

    @property
    def batches(self) -> BatchConsumer:
        return cast(BatchConsumer, self.consumer)

    def _agent_for(self, handler: Handler) -> Callable[[StreamT[Any]], Any]:
        async def agent(stream: StreamT[Any]) -> None:
            try:
                async for batch in cast(AsyncIterator[Batch], stream):
                    await handler(batch.records)
                    if not batch.published.done():  # else it was abandoned
                        batch.published.set_result(True)
            except Exception as error:  # Faust would restart the agent and go on past the batch
                self.batches.abandon()
                self._on_failure(error)

        return agent

    async def on_first_start(self) -> None:
        """Without tables there is no need for Faust's data folder."""

    def FlowControlQueue(self, maxsize: int | None = None, **_options: Any) -> ThrowableQueue[Any]:
        """An agent's inbox, which a rebalance neither empties nor blocks."""
        return ThrowableQueue(maxsize=1, flow_control=FlowControlEvent(initially_suspended=False))

    def _new_consumer(self) -> ConsumerT:
        return BatchConsumer(
            self.transport,
            callback=self.topics.on_message,
            on_partitions_revoked=self._on_partitions_revoked,
            on_partitions_assigned=self._on_partitions_assigned,
            beacon=self.beacon,
            client_options=self._client_options,
        )
