"""`nvstream send`"""

from pathlib import Path

import click

from streams.inputs import INPUT_FILE, Refusals, input_options, read_records
from streams.options import setting
from streams.service.cluster import Cluster
from streams.service.flags import cluster_options
from streams.service.options import WorkerOptions


@click.command()
@click.argument("files", nargs=-1, type=INPUT_FILE)
@cluster_options
@input_options
@setting("--key", metavar="PATH", help="The field that holds a document's key. Documents of one key stay in order.")
def command(
    files: tuple[Path, ...], cluster: Cluster, shape: str | None, field: str | None, encoding: str, key: str | None
) -> None:
    """Send the documents of FILES, or of standard input, to PREFIX.tokens."""
    from nvcore.formats.fields import check_path
    from streams.service.clients import Blocking
    from streams.service.publisher import COMMAND_PATIENCE, Publisher
    from streams.service.sending import Sender
    from streams.service.topics import ensure_topics, input_topic

    topic = cluster.topics.tokens
    key = key and check_path(key)
    refusals = Refusals()
    with Blocking() as kafka:
        if kafka.run(ensure_topics(cluster, [input_topic(topic)], WorkerOptions.partitions)):
            click.echo(f"Created {topic}; its documents will wait for a worker", err=True)
        sender = Sender(kafka.enter(Publisher(cluster, COMMAND_PATIENCE)), topic, refusals, key)
        try:
            for lines in read_records(files, shape, encoding, refusals, field):
                kafka.run(sender.send(lines))
        finally:
            click.echo(f"Sent {sender.sent:,} document{'s' * (sender.sent != 1)} to {topic}", err=True)
    refusals.finish()
