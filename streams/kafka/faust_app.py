"""The Faust app: one agent for each topic that a worker reads, on a channel that carries whole batches."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, cast

import faust
from aiokafka import ConsumerRecord
from faust.app.base import BootStrategy
from faust.types import StreamT

from streams.kafka.delivery import Outlets

Handler = Callable[[list[ConsumerRecord], Outlets], Awaitable[None]]


@dataclass
class _Batch:
    records: list[ConsumerRecord]
    outlets: Outlets
    outcome: asyncio.Future[None] = field(default_factory=asyncio.Future)


class _AgentsOnly(BootStrategy):
    enable_kafka = False  # its consumer commits past a failure, and its producer only logs one
    enable_web = False


class WorkerApp(faust.App):
    BootStrategy = _AgentsOnly
    logger = logging.getLogger("faust")

    def __init__(self, handlers: Mapping[str, Handler]) -> None:
        # Faust would take its settings from variables as common as APP_VERSION and WEB_PORT.
        super().__init__("nvstream", env={}, loop=asyncio.get_running_loop())
        self._inboxes = {topic: self.channel(maxsize=1) for topic in handlers}
        for topic, handler in handlers.items():
            self.agent(self._inboxes[topic], name=topic)(_agent_for(handler))

    async def handle(self, topic: str, records: list[ConsumerRecord], outlets: Outlets) -> None:
        """Give the batch to the topic's agent and wait for it, raising whatever its handler raises."""
        batch = _Batch(records, outlets)
        await self._inboxes[topic].put(cast(Any, batch))
        await batch.outcome

    async def on_first_start(self) -> None:
        """Without tables there is no need for Faust's data folder."""

    async def on_started(self) -> None:
        """Faust would open the channels only once it had recovered its tables."""
        self.flow_control.resume()


def _agent_for(handler: Handler) -> Callable[[StreamT[Any]], Any]:
    async def agent(stream: StreamT[Any]) -> None:
        async for batch in cast(AsyncIterator[_Batch], stream):
            try:
                await handler(batch.records, batch.outlets)
            except Exception as error:  # Faust would restart the agent and go on past the batch
                if not batch.outcome.cancelled():
                    batch.outcome.set_exception(error)
            if not batch.outcome.done():
                batch.outcome.set_result(None)

    return agent
