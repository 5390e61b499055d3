"""`nvstream replay`"""

import click

from streams.options import setting
from streams.service.cluster import Cluster
from streams.service.flags import cluster_options


@click.command()
@cluster_options
@setting("--dry-run", is_flag=True, help="Print the letters that would be sent, and send none.")
@setting("--again", is_flag=True, help="Include the letters that an earlier replay has sent.")
def command(cluster: Cluster, dry_run: bool, again: bool) -> None:
    """Send dead letters to PREFIX.tokens again, once their cause is mended.

    Each keeps its bytes, key, headers, timestamp and partition. One that is refused again becomes a new letter.
    """
    from streams.inputs import Refusals
    from streams.service.clients import Blocking
    from streams.service.replaying import Replay

    refusals = Refusals()
    replay = Replay(cluster, refusals, again=again)
    with Blocking() as kafka:
        count = kafka.run(replay.show(click.echo) if dry_run else replay.send())
    letters = f"{count:,} dead letter{'s' * (count != 1)}"
    click.echo(f"{'Would send' if dry_run else 'Sent'} {letters} to {cluster.topics.tokens}", err=True)
    refusals.finish()
