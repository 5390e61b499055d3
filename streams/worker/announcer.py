"""Copies the events of accepted lexicon records to the variants topic.

A record carries its finished events, so a worker that dies right after appending it loses no discovery.
"""

import msgspec
from aiokafka import ConsumerRecord, TopicPartition

from nvcore.lexicon.records import decode_record
from streams.kafka.cluster import BrokerError
from streams.kafka.delivery import Outlets
from streams.kafka.lexicon_log import LexiconLog
from streams.kafka.publisher import Outgoing
from streams.kafka.usage_log import UsageLog
from streams.worker.metrics import Metrics


class Announcer:
    def __init__(self, log: LexiconLog, usage: UsageLog, topic: str, metrics: Metrics) -> None:
        self._log, self._usage = log, usage
        self._topic = topic
        self._announced = metrics.counter("events", "Events that this worker wrote to the variants topic.", "type")
        for kind in ("discovered", "changed", "suggested"):
            self._announced.labels(kind)

    async def __call__(self, messages: list[ConsumerRecord], outlets: Outlets) -> None:
        events = [
            event
            for message in messages
            if message.partition == 0 and await self._log.was_accepted(message.offset)
            for event in decode_record(message.value).events
        ]
        if not events:
            return
        events = await self._usage.illustrated(events)
        publisher = await outlets(TopicPartition(messages[0].topic, 0))
        outgoing = [Outgoing(event.variant.encode(), msgspec.json.encode(event)) for event in events]
        if refusals := await publisher.spread(self._topic, outgoing):
            raise BrokerError(f"cannot announce a discovery: {refusals[0].cause}")
        for event in events:
            self._announced.labels(event.type).inc()
