"""`nvstream worker`"""

from pathlib import Path

import click

from nvcore.settings import Settings
from streams.inputs import field_option
from streams.options import engine_options, setting
from streams.service.cluster import Cluster
from streams.service.flags import cluster_options, worker_options
from streams.service.options import WorkerOptions


@click.command()
@cluster_options
@worker_options
@setting("--web-token", help="The review page's token. Without it, on loopback, a random one is logged in its link.")
@setting(
    "--snapshots",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for snapshots of the lexicon, which make a restart quick. By default the user's cache.",
)
@field_option
@engine_options
def command(
    cluster: Cluster,
    options: WorkerOptions,
    web_token: str | None,
    snapshots: Path | None,
    field: str | None,
    settings: Settings,
) -> None:
    """Normalize the documents on Kafka, until stopped.

    Reads PREFIX.tokens and writes PREFIX.normalized, PREFIX.variants and PREFIX.dead, creating any that are missing.
    Start more workers with the same flags to share the load.
    """
    from nvcore.vocabulary.builtin import cache_folder
    from streams.service.normalizer import NormalizerWorker
    from streams.service.service import run_service

    snapshots = snapshots or cache_folder() / "snapshots"
    worker = NormalizerWorker(settings=settings, field=field, snapshots=snapshots, web_token=web_token)
    run_service(cluster, options, worker.run)
