"""`python -m benchmarks`"""

import tempfile
from collections.abc import Callable
from pathlib import Path

import click

from benchmarks import files, library, restart, terms, workers
from benchmarks.results import Result, describe_machine
from benchmarks.workload import Workload
from nvcore.errors import NvstreamError
from streams.cli.options import EXISTING_FILE

BENCHMARKS: dict[str, Callable[[Workload], Result]] = {
    "startup": files.startup,
    "normalize": files.normalize,
    "jobs": files.jobs,
    "library": library.library,
    "streaming": files.streaming,
    "endless": files.endless,
    "lookup": terms.lookup,
    "throughput": workers.throughput,
    "latency": workers.latency,
    "scaling": workers.scaling,
    "learning": workers.learning,
    "requests": workers.requests,
    "restart": restart.restart,
    "mine": terms.mine,
}


@click.command(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.argument("texts", nargs=-1, required=True, type=EXISTING_FILE)
@click.option("--only", multiple=True, type=click.Choice(list(BENCHMARKS)), help="Run just this one; may be repeated.")
@click.option("--vocabulary", type=EXISTING_FILE, help="A list of terms, in place of those extracted from TEXTS.")
@click.option("--repeats", default=3, type=click.IntRange(1), help="Runs that each median is taken from.")
@click.option("--scale", default=1.0, type=click.FloatRange(0, min_open=True), help="Multiplies the generated sizes.")
def main(texts: tuple[Path, ...], only: tuple[str, ...], vocabulary: Path | None, repeats: int, scale: float) -> None:
    """Measure nvstream and its peers on TEXTS (UTF-8, a document a line), and print Markdown.

    Those from throughput to restart start Apache Kafka on loopback, which needs Java and Maven.
    """
    click.echo(describe_machine())
    with tempfile.TemporaryDirectory(prefix="nvstream-benchmarks-") as folder:
        work = Workload(texts, vocabulary, Path(folder), repeats, scale)
        for name in dict.fromkeys(only or BENCHMARKS):
            try:
                click.echo(BENCHMARKS[name](work).markdown())
            except NvstreamError as error:
                raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
