"""`nvstream send`"""

from pathlib import Path

import click

from streams.cli.inputs import INPUT_FILE, Refusals, input_options, read_records
from streams.cli.kafka_options import cluster_options, replication_option
from streams.cli.options import setting
from streams.kafka.cluster import Cluster
from streams.worker.options import WorkerOptions


@click.command(short_help="Send documents to the input topic.")
@click.argument("files", nargs=-1, type=INPUT_FILE)
@cluster_options
@replication_option
@input_options
@setting("--key", metavar="PATH", help="The field that has the record key. Documents with one key stay in order.")
def command(
    files: tuple[Path, ...],
    cluster: Cluster,
    replication: int | None,
    shape: str | None,
    fields: tuple[str, ...],
    encoding: str,
    key: str | None,
) -> None:
    """Send the documents of FILES, or of standard input, to PREFIX.tokens."""
    from nvcore.formats.fields import check_path
    from streams.kafka.clients import Blocking
    from streams.kafka.publisher import COMMAND_PATIENCE, Publisher
    from streams.kafka.sending import Sender
    from streams.kafka.topics import ensure_topics, input_topic

    if cluster.more_inputs:
        raise click.UsageError("send writes to one topic; pass --tokens-topic once")
    topic = cluster.topics.tokens
    key = key and check_path(key)
    refusals = Refusals()
    with Blocking() as kafka:
        survey = kafka.run(ensure_topics(cluster, [input_topic(topic)], WorkerOptions.partitions, replication))
        for warning in survey.warnings:
            click.echo(f"Warning: {warning}", err=True)
        if survey.created:
            click.echo(f"Created {topic}; its documents will wait for a worker", err=True)
        sender = Sender(kafka.enter(Publisher(cluster, COMMAND_PATIENCE, compress=False)), topic, refusals, key)
        try:
            for lines in read_records(files, shape, encoding, refusals, fields):
                kafka.run(sender.send(lines))
        finally:
            click.echo(f"Sent {sender.sent:,} document{'s' * (sender.sent != 1)} to {topic}", err=True)
    refusals.finish()
