"""How far `replay` has come. A topic of its own holds that, since Kafka forgets an idle group's offsets in a week."""

from contextlib import suppress

import msgspec
from aiokafka import ConsumerRecord, TopicPartition

from streams.kafka.clients import open_reader, span_of
from streams.kafka.cluster import Cluster
from streams.kafka.publisher import Outgoing, Publisher
from streams.kafka.reading import read_to_end
from streams.kafka.topics import find_partitions


class _Bookmark(msgspec.Struct):
    """The last letter that was replayed. Its timestamp tells it from another at that offset of a topic made anew."""

    partition: int
    offset: int
    timestamp: int


def bookmarks_name(cluster: Cluster) -> str:
    return f"{cluster.topics.dead}.replayed"


async def save_bookmark(cluster: Cluster, publisher: Publisher, last: ConsumerRecord) -> None:
    value = msgspec.json.encode(_Bookmark(last.partition, last.offset, last.timestamp))
    await publisher.append(bookmarks_name(cluster), Outgoing(b"%d" % last.partition, value))


async def load_bookmarks(cluster: Cluster) -> dict[TopicPartition, int]:
    """For each partition of the dead-letter topic, the offset of the first letter that is yet to be replayed."""
    latest: dict[TopicPartition, _Bookmark] = {}
    if partitions := await find_partitions(cluster, bookmarks_name(cluster)):
        async with open_reader(cluster, partitions) as reader:
            async for records in read_to_end(reader):
                for record in records:
                    with suppress(msgspec.DecodeError):
                        bookmark = msgspec.json.decode(record.value or b"", type=_Bookmark)
                        latest[TopicPartition(cluster.topics.dead, bookmark.partition)] = bookmark
    letters = await find_partitions(cluster, cluster.topics.dead)
    return {at: each.offset + 1 for at, each in latest.items() if at in letters and await _holds(cluster, at, each)}


async def _holds(cluster: Cluster, partition: TopicPartition, bookmark: _Bookmark) -> bool:
    async with open_reader(cluster, [partition]) as reader:
        if bookmark.offset not in await span_of(reader, partition):
            return False
        reader.seek(partition, bookmark.offset)
        async for [first, *_] in read_to_end(reader):
            return bool((first.offset, first.timestamp) == (bookmark.offset, bookmark.timestamp))
    return False
