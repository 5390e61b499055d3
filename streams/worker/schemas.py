"""Holds a batch back until its schemas are known."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from aiokafka import ConsumerRecord

from streams.kafka.delivery import Outlets
from streams.kafka.faust_app import Handler
from streams.kafka.member import Revoked
from streams.worker.service import Service

if TYPE_CHECKING:
    from streams.kafka.registry import SchemaRegistry


@dataclass
class WithSchemas:
    """It waits before any of the batch is published, so that a worker can stop there and leave the batch whole."""

    registry: "SchemaRegistry"
    service: Service
    handler: Handler

    async def __call__(self, records: list[ConsumerRecord], outlets: Outlets) -> None:
        if not await self.service.unless_stopped(self.registry.fetch(records)):
            raise Revoked
        await self.handler(records, outlets)
