"""`nvstream evaluate`: the paper's experiments on a labelled table."""

import json
from importlib.util import find_spec
from pathlib import Path

import click

from streams.cli.inputs import INPUT_FILE, Refusals, encoding_option
from streams.cli.options import setting

_IMAGE_SUFFIXES = (".png", ".svg", ".pdf")


def _drawable(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    """Checked first, since the plot is drawn last."""
    if path is None:
        return None
    if path.suffix.lower() not in _IMAGE_SUFFIXES:
        raise click.BadParameter(f"the name must end in {', '.join(_IMAGE_SUFFIXES)}")
    if not path.parent.is_dir():
        raise click.BadParameter(f"the folder {path.parent} does not exist")
    if not find_spec("matplotlib"):
        raise click.ClickException("--plot needs matplotlib; run `pip install matplotlib`")
    return path


@click.command()
@click.argument("tables", nargs=-1, type=INPUT_FILE)
@setting("--folds", default=10, type=click.IntRange(2, 100), help="Folds of the cross-validation.")
@setting("--resamples", default=10_000, type=click.IntRange(1, 1_000_000), help="Resamples of the paired bootstrap.")
@setting("--seed", default=0, type=click.IntRange(0, 2**32 - 1), help="Seeds the folds, the SVM and the bootstrap.")
@setting(
    "--plot",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=_drawable,
    help="Draw precision against recall into this .png, .svg or .pdf file.",
)
@setting("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@encoding_option
def command(
    tables: tuple[Path, ...], folds: int, resamples: int, seed: int, plot: Path | None, as_json: bool, encoding: str
) -> None:
    """Run the paper's experiments on labelled pairs.

    A row of TABLES is two words and a label: 1 for one word, 0 for two, ? to skip it. A column headed
    context_similarity supplies F4. Without TABLES, the pairs that the built-in model was trained on are used.
    Every SVM is trained anew for each fold, and rows that share a word stay in one fold.

    \b
      nvstream evaluate pairs.tsv --plot curves.png
    """
    from rich.console import Console
    from rich.progress import track

    from nvcore.evaluation.experiments import run_experiments
    from nvcore.evaluation.summary import as_data, as_markdown
    from nvcore.formats.tables import read_pairs
    from nvcore.training.pairs import bundled_pairs, labelled

    refusals = Refusals()
    pairs = [pair for table in tables for pair in labelled(read_pairs(table, encoding, refusals, labelled=True))]
    console = Console(stderr=True)
    report = run_experiments(
        pairs if tables else bundled_pairs(),
        folds,
        resamples,
        seed,
        lambda methods: track(methods, "Cross-validating", console=console, transient=True),
    )
    click.echo(json.dumps(as_data(report), indent=2) if as_json else as_markdown(report))
    if plot:
        from nvcore.evaluation.plot import save_plot

        save_plot(report, plot)
    refusals.finish()
