"""`nvstream replay`"""

import click

from streams.cli.kafka_options import cluster_options
from streams.cli.options import setting
from streams.kafka.cluster import Cluster


@click.command(short_help="Send refused records to the input topic again.")
@cluster_options
@setting("--dry-run", is_flag=True, help="Print the dead letters that would be sent, and send none.")
@setting("--again", is_flag=True, help="Include the dead letters that an earlier replay has sent.")
def command(cluster: Cluster, dry_run: bool, again: bool) -> None:
    """Send dead letters to PREFIX.tokens again, after you have corrected their cause.

    Each keeps its bytes, key, headers and partition, and its timestamp unless Kafka would soon delete a record so old.
    One that is refused again becomes a new dead letter. With several --tokens-topic, each goes back to its own.
    """
    from streams.cli.inputs import Refusals
    from streams.kafka.clients import Blocking
    from streams.kafka.replaying import Replay

    refusals = Refusals()
    replay = Replay(cluster, refusals, lambda warning: click.echo(f"Warning: {warning}", err=True), again=again)
    with Blocking() as kafka:
        count = kafka.run(replay.show(click.echo) if dry_run else replay.send())
    letters = f"{count:,} dead letter{'s' * (count != 1)}"
    click.echo(f"{'Would send' if dry_run else 'Sent'} {letters} to {', '.join(cluster.inputs)}", err=True)
    refusals.finish()
