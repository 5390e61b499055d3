"""`nvstream worker`"""

from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from nvcore.errors import NvstreamError
from nvcore.settings import Settings
from streams.cli.inputs import emit_option, fields_option
from streams.cli.kafka_options import cluster_options, worker_options
from streams.cli.options import engine_options, setting
from streams.kafka.cluster import Cluster
from streams.worker.options import LEXICON_LOG_BYTES, WorkerOptions

if TYPE_CHECKING:
    from streams.kafka.registry import SchemaRegistry


def _http_url(_context: click.Context, _option: click.Parameter, url: str | None) -> str | None:
    try:
        if url is None or ((parts := urlsplit(url)).scheme in ("http", "https") and parts.hostname and parts.port != 0):
            return url
    except ValueError:
        pass
    raise click.BadParameter("expected one URL that starts with http:// or https://")  # it may hold a password


def _registry_at(url: str) -> "SchemaRegistry":
    try:
        from streams.kafka.registry import SchemaRegistry
    except ImportError as error:
        raise NvstreamError(f"--schema-registry needs an extra ({error}); run pip install '.[registry]'") from error
    return SchemaRegistry(url)


@click.command()
@cluster_options
@worker_options
@setting("--web-token", help="The review page's token. Without it, on loopback, a random one is logged in its link.")
@setting(
    "--snapshots",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for snapshots of the lexicon, for a quick restart and for `restore`. By default the user's cache.",
)
@setting(
    "--lexicon-log-bytes",
    type=click.IntRange(0),
    default=LEXICON_LOG_BYTES,
    help="Shorten the log when it is larger than this, and four times the lexicon. 0 never shortens it.",
)
@setting("--new-lexicon", is_flag=True, help="Begin an empty lexicon although the group has read input before.")
@setting(
    "--schema-registry",
    metavar="URL",
    callback=_http_url,
    help="Read Avro and JSON in this Schema Registry's framing. A login goes in the URL, best in the variable.",
)
@fields_option
@emit_option
@engine_options
def command(
    cluster: Cluster,
    options: WorkerOptions,
    web_token: str | None,
    snapshots: Path | None,
    lexicon_log_bytes: int,
    new_lexicon: bool,
    schema_registry: str | None,
    fields: tuple[str, ...],
    emit: tuple[str, ...],
    settings: Settings,
) -> None:
    """Normalize the documents on Kafka, until stopped.

    Reads PREFIX.tokens and writes PREFIX.normalized, PREFIX.variants and PREFIX.dead, creating any that are missing.
    Start more workers with the same flags to share the load.
    """
    from nvcore.dictionary.builtin import cache_folder
    from streams.worker.normalizer_worker import NormalizerWorker
    from streams.worker.service import run_service

    snapshots = snapshots or cache_folder() / "snapshots"
    worker = NormalizerWorker(
        settings=settings,
        fields=fields,
        emit=emit,
        registry=_registry_at(schema_registry) if schema_registry else None,
        snapshots=snapshots,
        web_token=web_token,
        log_bytes=lexicon_log_bytes,
        new_lexicon=new_lexicon,
    )
    run_service(cluster, options, worker.run)
