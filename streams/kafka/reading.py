"""Reads a topic for a command: to the end that it has now, or for ever."""

from collections.abc import AsyncIterator

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition

from streams.kafka.clients import fetch


async def read_to_end(reader: AIOKafkaConsumer) -> AsyncIterator[list[ConsumerRecord]]:
    """Batches up to where each partition ends at the time of the call."""
    ends = await reader.end_offsets(list(reader.assignment()))
    while unread := [partition for partition, end in ends.items() if await reader.position(partition) < end]:
        for partition, records in (await fetch(reader, *unread)).items():
            if wanted := [record for record in records if record.offset < ends[partition]]:
                yield wanted


async def follow(reader: AIOKafkaConsumer) -> AsyncIterator[list[ConsumerRecord]]:
    while True:
        await _adopt_new_partitions(reader)
        for records in (await fetch(reader)).values():
            yield records


async def _adopt_new_partitions(reader: AIOKafkaConsumer) -> None:
    known = reader.assignment()
    topics = {partition.topic for partition in known}
    listed = {TopicPartition(topic, number) for topic in topics for number in reader.partitions_for_topic(topic) or ()}
    if listed - known:
        positions = {partition: await reader.position(partition) for partition in known}
        reader.assign(list(listed | known))
        for partition in listed | known:
            reader.seek(partition, positions.get(partition, 0))
