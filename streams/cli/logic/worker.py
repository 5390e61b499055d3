"""`nvstream logic worker`."""

from pathlib import Path

import click

from nvcore.errors import InputError
from streams.cli.kafka_options import cluster_options_without_topics, worker_options
from streams.cli.logic.flags import MODEL
from streams.cli.logic.translate import conversion_options, converter
from streams.cli.options import setting
from streams.kafka.cluster import Cluster
from streams.worker.options import WorkerOptions

BATCH_RECORDS = 20


@click.command("worker")
@click.argument("model", type=MODEL, default="contracts-ja", envvar="NVSTREAM_GRAMMAR")
@cluster_options_without_topics
@setting("--normalized-topic", metavar="NAME", help="In place of PREFIX.normalized.")
@worker_options
@conversion_options
def command(model: str, cluster: Cluster, options: WorkerOptions, language: str, realm_names: Path | None) -> None:
    """Translate the normalized stream, until stopped.

    Reads PREFIX.normalized, and writes each document to PREFIX.logic with the form of each sentence.
    MODEL, or NVSTREAM_GRAMMAR, is a learned model or a starter grammar; the default is contracts-ja.
    A record that is no normalized document goes to PREFIX.logic.dead.
    """
    import asyncio

    from nvcore.logic.storage.models import load_model
    from nvcore.logic.translation.translator import Translator
    from streams.worker.relay_worker import run_relay
    from streams.worker.translating import DocumentTranslator

    source, output, dead = cluster.topics.normalized, f"{cluster.prefix}.logic", f"{cluster.prefix}.logic.dead"
    if source in (output, dead):
        raise click.UsageError(f"{source} is this worker's own output, so it cannot be its input")
    translate = DocumentTranslator(Translator(load_model(model)), converter(language, realm_names))

    async def transform(values: list[bytes]) -> list[bytes | InputError]:
        return await asyncio.to_thread(lambda: [translate(value) for value in values])

    run_relay(
        cluster,
        options,
        group=f"{cluster.prefix}.logic-workers",
        source=source,
        output=output,
        dead=dead,
        transform=transform,
        batch_records=BATCH_RECORDS,
    )
