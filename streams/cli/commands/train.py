"""`nvstream train`: rebuild the model."""

from pathlib import Path

import click

from nvcore.errors import InputError
from streams.cli.inputs import INPUT_FILE, Refusals, encoding_option
from streams.cli.options import setting


@click.command("train")
@click.argument("files", nargs=-1, type=INPUT_FILE)
@setting("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), default="model.npz", help="The model.")
@setting("--bundled/--no-bundled", default=True, help="Also train on the pairs that ship with nvstream.")
@setting("--seed", default=0, type=click.IntRange(0, 2**32 - 1), help="The same seed gives the same model.")
@setting("--tables", is_flag=True, help="First rewrite the package's own frequency, JUMAN and kanji tables.")
@encoding_option
def command(files: tuple[Path, ...], output: Path, bundled: bool, seed: int, tables: bool, encoding: str) -> None:
    """Train the classifier, adding the labelled pairs in FILES.

    A row holds two words and a label: 1 for one word, 0 for two. Use the result with --model.
    """
    from rich.console import Console

    from nvcore.formats.tables import read_pairs
    from nvcore.training.dictionary_pairs import dictionary_pairs
    from nvcore.training.fitting import fit_model
    from nvcore.training.pairs import bundled_pairs, labelled

    if not output.parent.is_dir():
        raise InputError(f"the folder {output.parent} does not exist")
    refusals = Refusals()
    own = [pair for path in files for pair in labelled(read_pairs(path, encoding, refusals, labelled=True))]
    relabelled = {frozenset(pair[:2]) for pair in own}
    pairs = own + [pair for pair in bundled_pairs() if bundled and frozenset(pair[:2]) not in relabelled]
    if tables:
        _write_tables()
    console = Console(stderr=True, highlight=False, markup=False)
    with console.status("Collecting pairs from the dictionary") as status:
        from_dictionary = dictionary_pairs(seed)
        status.update("Fitting")
        model = fit_model(pairs, from_dictionary, seed)
    model.save(output)
    console.print(
        f"Wrote {output}: {len(pairs):,} labelled pairs, {len(from_dictionary):,} dictionary pairs for F12, "
        f"{len(model.svm.weights):,} weights, {len(model.patterns):,} patterns."
    )
    refusals.finish()


def _write_tables() -> None:
    try:
        from nvcore.training.tables import write_tables
    except ModuleNotFoundError as error:
        raise InputError(f"--tables needs {error.name}; install nvstream with its `train` extra") from error
    write_tables()
