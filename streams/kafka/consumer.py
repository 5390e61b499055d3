"""Feeds a worker's agents whole fetched batches, and commits only what they have finished.

Faust's own consumer acknowledges records that an agent failed on, buffers by count however large the records
are, and spends more on each than normalizing it costs. This one keeps a single rule: every fetched record
goes to its agent, in order, and an offset is committed only after the agent has finished all before it.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from aiokafka import TopicPartition

from streams.kafka.delivery import Delivery, Interrupted, Offsets
from streams.kafka.faust_app import WorkerApp
from streams.kafka.member import Fetched, Member, Revoked

logger = logging.getLogger(__name__)

# Long enough for a heartbeat to tell a worker that it was fenced because the group has given it up.
SETTLE_SECONDS = 1.5


@dataclass(kw_only=True)
class BatchConsumer:
    member: Member
    agents: WorkerApp
    new_delivery: Callable[[], Delivery]
    stopping: asyncio.Event
    on_share: Callable[[frozenset[TopicPartition]], None]
    on_move: Callable[[TopicPartition, int, int], None]  # from an offset that is gone to the partition's first
    on_interruption: Callable[[], None]
    backlog: Offsets = field(default_factory=dict)  # for each partition of the share, as of the last fetch
    last_progress: float = field(default_factory=time.monotonic)
    _recovering: bool = False

    async def run(self) -> None:
        """Until `stopping`; then finish the batch in hand and commit. Cancelled, it leaves that batch uncommitted."""
        while not self.stopping.is_set():
            if (share := await self.member.take_share()) is None:
                continue
            try:
                self.backlog = dict.fromkeys(share, 0)
                self.on_share(share)
                await self._serve(share)
            finally:
                self.backlog = {}
                self.member.give_back()

    async def _serve(self, share: frozenset[TopicPartition]) -> None:
        delivery = self.new_delivery()
        try:
            await delivery.open(share)
            with suppress(Revoked):
                # Without an offset, input that expires while no worker runs could not be told from older history.
                await delivery.advance(dict.fromkeys(await self.member.rewind(), 0))
                while not self.stopping.is_set():
                    await self._hand_over(await self.member.fetch(), delivery)
            await delivery.flush()
        except Interrupted as error:
            logger.warning("A transaction failed, so its input will be read again: %s", error)
            self.on_interruption()
            self._recovering = True
            await asyncio.sleep(SETTLE_SECONDS)
        finally:
            await delivery.close()

    async def _hand_over(self, fetched: Fetched, delivery: Delivery) -> None:
        self.backlog = fetched.backlog
        for partition, (position, first) in fetched.moves.items():
            self.on_move(partition, position, first)
        await delivery.advance({at: position for at, position in fetched.positions.items() if at not in fetched.runs})
        for topic in dict.fromkeys(partition.topic for partition in fetched.runs):
            runs = {partition: run for partition, run in fetched.runs.items() if partition.topic == topic}
            await self.agents.handle(topic, [record for run in runs.values() for record in run], delivery.outlet)
            await delivery.advance({partition: fetched.positions[partition] for partition in runs})
        if self._recovering:  # a batch whose commit fails again is no progress
            await delivery.flush()
            self._recovering = False
        self.last_progress = time.monotonic()
