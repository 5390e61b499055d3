"""Before a worker starts: does the group's past fit the topics, or has Kafka lost a part of it?"""

import logging
from collections.abc import Sequence
from pathlib import Path

from aiokafka import TopicPartition
from aiokafka.errors import TopicAuthorizationFailedError

from nvcore.errors import StorageError
from streams.kafka.clients import open_reader, span_of
from streams.kafka.cluster import BrokerError, Cluster
from streams.kafka.letters import SOURCE
from streams.kafka.reading import read_to_end
from streams.kafka.topics import find_partitions

logger = logging.getLogger(__name__)

_LAST_OFFSETS = 20  # of each partition, so that transactions' markers do not hide the last record


async def refuse_lost_lexicon(cluster: Cluster, group: str, snapshot: Path | None) -> None:
    """A group that has normalized something had a lexicon. The offsets are read first, since others may be starting."""
    if not any((offsets := await _committed(cluster, group, cluster.inputs)).values()):
        return
    if log := await find_partitions(cluster, cluster.topics.lexicon):
        async with open_reader(cluster, [*log, *offsets]) as reader:
            firsts = await reader.beginning_offsets(list(offsets))
            if (await span_of(reader, log[0])).stop or all(offsets[at] <= firsts[at] for at in offsets):
                return
    restore = f"restore {snapshot}`" if snapshot and snapshot.exists() else "restore` with a snapshot or a backup"
    raise StorageError(
        f"{cluster.topics.lexicon} is {'empty' if log else 'gone'}, but the group {group} has read input before; run "
        f"`nvstream {restore}, or pass --new-lexicon to start without its terms and rules"
    )


async def refuse_repeats(cluster: Cluster, group: str, sources: Sequence[str], outputs: Sequence[str]) -> None:
    """Kafka deletes an idle group's offsets, and it would then read everything again."""
    if await _committed(cluster, group, sources):
        return
    for output in outputs:
        try:
            has_results = await _holds_results(cluster, output, sources)
        except TopicAuthorizationFailedError:
            logger.warning(
                "The group %s has no offsets, and without Read on %s repeats cannot be ruled out", group, output
            )
            continue
        if has_results and not await _committed(cluster, group, sources):
            raise BrokerError(
                f"the group {group} has no offsets, which Kafka deletes after a time without workers, but {output} "
                "holds results of its input. Set them with kafka-consumer-groups.sh --reset-offsets, "
                "or pass --read-again to accept every output and event a second time"
            )


async def _committed(cluster: Cluster, group: str, topics: Sequence[str]) -> dict[TopicPartition, int]:
    if not (partitions := [partition for topic in topics for partition in await find_partitions(cluster, topic)]):
        return {}
    async with open_reader(cluster, partitions, group_id=group) as reader:
        reader.pause(*partitions)
        return {at: offset for at in partitions if (offset := await reader.committed(at)) is not None}


async def _holds_results(cluster: Cluster, output: str, sources: Sequence[str]) -> bool:
    partitions = await find_partitions(cluster, output)
    async with open_reader(cluster, partitions, fetch_max_wait_ms=10) as reader:
        for partition in partitions:
            span = await span_of(reader, partition)
            reader.seek(partition, max(span.start, span.stop - _LAST_OFFSETS))
        async for records in read_to_end(reader):
            origins = {(dict(record.headers).get(SOURCE) or b"").partition(b":")[0] for record in records}
            if not origins.isdisjoint(map(str.encode, sources)):
                return True
    return False
