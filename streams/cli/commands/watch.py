"""`nvstream watch`"""

import sys
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, get_args

import click

from nvcore.formats.events import chosen
from nvcore.lexicon.records import EventType
from nvcore.reasons import Source
from streams.cli.kafka_options import cluster_options
from streams.cli.options import setting
from streams.kafka.cluster import Cluster

if TYPE_CHECKING:
    from aiokafka import ConsumerRecord


@click.command()
@click.argument("topic", type=click.Choice(["normalized", "variants", "dead", "lexicon"]))
@cluster_options
@setting("--new", is_flag=True, help="Skip what the topic holds already.")
@setting("--follow/--no-follow", default=True, help="Wait for more, or stop at the topic's present end.")
@setting("--count", type=click.IntRange(1), help="Stop after this many records.")
@setting("--type", "types", multiple=True, type=click.Choice(get_args(EventType)), help="Only events of this type.")
@setting("--source", "sources", multiple=True, type=click.Choice(get_args(Source)), help="Only those of this source.")
@setting("--human", is_flag=True, help="Print events for people to read, and not as JSON.")
def command(
    topic: str,
    cluster: Cluster,
    new: bool,
    follow: bool,
    count: int | None,
    types: tuple[str, ...],
    sources: tuple[str, ...],
    human: bool,
) -> None:
    """Print a topic as JSON Lines, from its start.

    A tombstone is printed as null, and a dead letter as its cause, source, key and value.
    `lexicon` is the service's own state, for a backup.

    \b
      nvstream watch variants --source classifier --type discovered --type suggested --human
    """
    from streams.kafka import reading
    from streams.kafka.clients import Blocking, open_reader
    from streams.kafka.letters import DeadLetter
    from streams.kafka.topics import partitions_of

    if topic != "variants" and (types or sources or human):
        raise click.UsageError("--type, --source and --human are for `watch variants`")

    def line(record: "ConsumerRecord") -> bytes | None:
        if topic == "dead":
            return DeadLetter.read(record).as_json()
        return chosen(record.value, types, sources, human) if types or sources or human else record.value or b"null"

    async def show() -> None:
        partitions = await partitions_of(cluster, getattr(cluster.topics, topic))
        left = count or sys.maxsize
        async with open_reader(cluster, partitions, auto_offset_reset="latest" if new else "earliest") as reader:
            async for records in reading.follow(reader) if follow else reading.read_to_end(reader):
                lines = list(islice(filter(None, map(line, records)), left))
                sys.stdout.buffer.writelines(each + b"\n" for each in lines)
                sys.stdout.buffer.flush()
                if (left := left - len(lines)) <= 0:
                    return

    with suppress(KeyboardInterrupt), Blocking() as kafka:
        kafka.run(show())
