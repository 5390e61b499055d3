"""`nvstream worker`"""

from pathlib import Path

import click

from nvcore.settings import Settings
from streams.cli.inputs import field_option
from streams.cli.kafka_options import cluster_options, worker_options
from streams.cli.options import engine_options, setting
from streams.kafka.cluster import Cluster
from streams.worker.options import LEXICON_LOG_BYTES, WorkerOptions


@click.command()
@cluster_options
@worker_options
@setting("--web-token", help="The review page's token. Without it, on loopback, a random one is logged in its link.")
@setting(
    "--snapshots",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for snapshots of the lexicon, which make a restart quick. By default the user's cache.",
)
@setting(
    "--lexicon-log-bytes",
    type=click.IntRange(0),
    default=LEXICON_LOG_BYTES,
    help="Past this size, and four times the lexicon's, a checkpoint replaces the log's head. 0 keeps it whole.",
)
@field_option
@engine_options
def command(
    cluster: Cluster,
    options: WorkerOptions,
    web_token: str | None,
    snapshots: Path | None,
    lexicon_log_bytes: int,
    field: str | None,
    settings: Settings,
) -> None:
    """Normalize the documents on Kafka, until stopped.

    Reads PREFIX.tokens and writes PREFIX.normalized, PREFIX.variants and PREFIX.dead, creating any that are missing.
    Start more workers with the same flags to share the load.
    """
    from nvcore.vocabulary.builtin import cache_folder
    from streams.worker.normalizer_worker import NormalizerWorker
    from streams.worker.service import run_service

    snapshots = snapshots or cache_folder() / "snapshots"
    worker = NormalizerWorker(
        settings=settings, field=field, snapshots=snapshots, web_token=web_token, log_bytes=lexicon_log_bytes
    )
    run_service(cluster, options, worker.run)
