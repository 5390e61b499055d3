"""A relay worker with no engine, for the tests of delivery alone. It writes each value in capitals."""

import asyncio
import random
from pathlib import Path

import click
from aiokafka.consumer.fetcher import Fetcher

from nvcore.errors import InputError
from streams.cli import main
from streams.cli.kafka_options import cluster_options, worker_options
from streams.worker.relay_worker import run_relay


async def shout(value):
    order, _, argument = value.partition(b" ")
    if order == b"refuse":
        return InputError("told to refuse")
    if order == b"quadruple":
        return random.Random(argument).randbytes(4 * len(argument))
    if order == b"fail-until" and not Path(argument.decode()).exists():
        raise RuntimeError("told to fail")
    if order == b"break-fetching-until" and not Path(argument.decode()).exists():
        del Fetcher._get_actions_per_node
    while order == b"hang-until" and not Path(argument.decode()).exists():
        Path(argument.decode() + ".waiting").touch()
        await asyncio.sleep(0.05)
    return value.upper()


async def transform(values):
    return [await shout(value) for value in values]


@click.command()
@cluster_options
@worker_options
def command(cluster, options):
    topics = cluster.topics
    group = f"{cluster.prefix}.workers"
    run_relay(
        cluster,
        options,
        group=group,
        source=topics.tokens,
        output=topics.normalized,
        dead=topics.dead,
        transform=transform,
    )


if __name__ == "__main__":
    main.get_command = lambda _context, _name: command  # so that failures are worded as `nvstream` words them
    main()
