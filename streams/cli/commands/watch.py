"""`nvstream watch`"""

import sys
from contextlib import suppress

import click

from streams.cli.kafka_options import cluster_options
from streams.cli.options import setting
from streams.kafka.cluster import Cluster


@click.command()
@click.argument("topic", type=click.Choice(["normalized", "variants", "dead", "lexicon"]))
@cluster_options
@setting("--new", is_flag=True, help="Skip what the topic holds already.")
@setting("--follow/--no-follow", default=True, help="Wait for more, or stop at the topic's present end.")
@setting("--count", type=click.IntRange(1), help="Stop after this many records.")
def command(topic: str, cluster: Cluster, new: bool, follow: bool, count: int | None) -> None:
    """Print a topic as JSON Lines, from its start.

    A tombstone is printed as null, and a dead letter as its cause, source, key and value.
    `lexicon` is the service's own state, for a backup.
    """
    from streams.kafka import reading
    from streams.kafka.clients import Blocking, open_reader
    from streams.kafka.letters import DeadLetter
    from streams.kafka.topics import partitions_of

    async def show() -> None:
        partitions = await partitions_of(cluster, getattr(cluster.topics, topic))
        left = count or sys.maxsize
        async with open_reader(cluster, partitions, auto_offset_reset="latest" if new else "earliest") as reader:
            async for records in reading.follow(reader) if follow else reading.read_to_end(reader):
                for record in records[:left]:
                    line = DeadLetter.read(record).as_json() if topic == "dead" else record.value or b"null"
                    sys.stdout.buffer.write(line + b"\n")
                sys.stdout.buffer.flush()
                if (left := left - len(records)) <= 0:
                    return

    with suppress(KeyboardInterrupt), Blocking() as kafka:
        kafka.run(show())
