"""`nvstream demo`"""

from pathlib import Path

import click

from nvcore.settings import Settings
from streams.cli.inputs import INPUT_FILE, Refusals, input_options, read_records
from streams.cli.options import engine_options, setting

SAMPLE = Path(__file__).parents[2] / "demo" / "sample.txt"


@click.command(short_help="Stream a sample through a worker, with no set-up.")
@click.argument("file", required=False, type=INPUT_FILE)
@setting("--web", is_flag=True, help="Then serve the review page, and keep running until Ctrl-C.")
@setting("--web-port", type=click.IntRange(0, 65535), default=0, help="The page's port; 0 picks a free one.")
@input_options
@engine_options
def command(
    file: Path | None,
    web: bool,
    web_port: int,
    shape: str | None,
    fields: tuple[str, ...],
    encoding: str,
    settings: Settings,
) -> None:
    """Stream a sample, or FILE, through a real worker on an embedded broker, and show the result."""
    import logging

    from streams.demo.broker import embedded_cluster
    from streams.demo.report import Report
    from streams.demo.session import Session
    from streams.worker.normalizer_worker import NormalizerWorker
    from streams.worker.options import WorkerOptions
    from streams.worker.service import run_service

    if file is None:
        file, shape, fields, encoding = SAMPLE, "text", (), "utf-8"
    refusals = Refusals()
    batches = read_records([file], shape, encoding, refusals, fields)
    session = Session(
        NormalizerWorker(settings=settings, fields=fields, new_lexicon=True), batches, Report(fields), refusals
    )
    options = WorkerOptions(web_port=web_port if web else None, session_timeout=6)
    with embedded_cluster() as cluster:
        click.echo(f"Starting a worker on an embedded broker at {cluster.broker}", err=True)
        run_service(cluster, options, session.run, logging.ERROR)
    if not session.finished:
        raise click.Abort
    refusals.finish()
