"""`nvstream restore`"""

from pathlib import Path

import click

from streams.cli.kafka_options import cluster_options, replication_option
from streams.cli.options import EXISTING_FILE, setting
from streams.kafka.cluster import Cluster


@click.command(short_help="Repair a lexicon topic that was deleted or damaged.")
@click.argument("file", required=False, type=EXISTING_FILE)
@cluster_options
@replication_option
@setting("--replace", is_flag=True, help="Replace the lexicon that is in the topic. Stop the workers first.")
@setting("--dry-run", is_flag=True, help="Say what would be restored, and write nothing.")
def command(file: Path | None, cluster: Cluster, replication: int | None, replace: bool, dry_run: bool) -> None:
    """Make PREFIX.lexicon usable again, after it was deleted or damaged.

    FILE is a worker's snapshot, or a backup from `watch lexicon`. Without one, the lexicon is the topic's own, up to
    the first record that cannot be read. It is appended as a checkpoint, and nothing is deleted.
    If later changes may be missing, an event of the type `restored` on PREFIX.variants warns the consumers.
    """
    from streams.kafka.clients import Blocking
    from streams.kafka.restoring import Restoration

    restoration = Restoration(cluster=cluster, source=file, replace=replace, replication=replication)
    with Blocking() as kafka:
        lexicon, fault, left_out = kafka.run(restoration.plan())
        if fault:
            click.echo(
                f"Read as far as offset {fault.offset:,}; changes left out from there on: {left_out:,}", err=True
            )
        for warning in () if dry_run else kafka.run(restoration.write(lexicon, may_move_keys=bool(file or left_out))):
            click.echo(f"Warning: {warning}", err=True)
    size = f"{len(lexicon):,} terms at version {lexicon.version:,}"
    click.echo(f"{'Would restore' if dry_run else 'Restored'} {size} to {cluster.topics.lexicon}", err=True)
