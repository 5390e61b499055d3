"""`nvstream train`: rebuild a model."""

from pathlib import Path

import click

from nvcore.errors import InputError
from streams.cli.inputs import INPUT_FILE, Refusals, encoding_option, read_text
from streams.cli.options import setting


@click.command(short_help="Train the classifier or the context model.")
@click.argument("files", nargs=-1, type=INPUT_FILE)
@setting(
    "--text",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Train the context model on the .txt files of this folder. FILES then hold labelled occurrences.",
)
@setting("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), default="model.npz", help="The model.")
@setting("--bundled/--no-bundled", default=True, help="Also train on the rows that ship with nvstream.")
@setting("--seed", default=0, type=click.IntRange(0, 2**32 - 1), help="The same seed gives the same model.")
@setting("--tables", is_flag=True, help="First rewrite the package's own frequency, JUMAN and kanji tables.")
@encoding_option
def command(
    files: tuple[Path, ...], text: Path | None, output: Path, bundled: bool, seed: int, tables: bool, encoding: str
) -> None:
    """Train the classifier, adding the labelled pairs in FILES; or with --text, the context model.

    A row holds two words and a label: 1 for one word, 0 for two. Use the result with --model, or --context-model.
    """
    if not output.parent.is_dir():
        raise InputError(f"the folder {output.parent} does not exist")
    if tables:
        _write_tables()
    refusals = Refusals()
    if text:
        _train_context_model(text, files, output, bundled, seed, encoding, refusals)
    else:
        _train_classifier(files, output, bundled, seed, encoding, refusals)
    refusals.finish()


def _train_context_model(
    folder: Path, files: tuple[Path, ...], output: Path, bundled: bool, seed: int, encoding: str, refusals: Refusals
) -> None:
    from rich.console import Console

    from nvcore.spelling.words import builtin_words
    from nvcore.training.context.fitting import fit_context_model, prepare
    from nvcore.training.context.labelled import bundled_occurrences, read_occurrences

    if not (paths := sorted(folder.rglob("*.txt"))):
        raise InputError(f"{folder} holds no .txt file")
    own = [row for path in files for row in read_occurrences(read_text([path], encoding, refusals), str(path))]
    relabelled = {row.window for row in own}
    rows = own + [row for row in bundled_occurrences() if bundled and row.window not in relabelled]
    lines = [line for _, line in read_text(paths, encoding, refusals) if line.strip()]
    console = Console(stderr=True, highlight=False, markup=False)
    with console.status("Counting") as status:
        prepared = prepare(lines, builtin_words(), seed)
        status.update("Fitting")
        fit_context_model(prepared, rows, seed).save(output)
    console.print(
        f"Wrote {output}: {len(lines):,} lines, {len(prepared.examples.labels):,} examples that they label, "
        f"{len(rows):,} labelled occurrences."
    )


def _train_classifier(
    files: tuple[Path, ...], output: Path, bundled: bool, seed: int, encoding: str, refusals: Refusals
) -> None:
    from rich.console import Console

    from nvcore.formats.tables import read_pairs
    from nvcore.training.dictionary_pairs import dictionary_pairs
    from nvcore.training.fitting import fit_model
    from nvcore.training.pairs import bundled_pairs, labelled

    own = [pair for path in files for pair in labelled(read_pairs(path, encoding, refusals, labelled=True))]
    relabelled = {frozenset(pair[:2]) for pair in own}
    pairs = own + [pair for pair in bundled_pairs() if bundled and frozenset(pair[:2]) not in relabelled]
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


def _write_tables() -> None:
    try:
        from nvcore.training.tables import write_tables
    except ModuleNotFoundError as error:
        raise InputError(f"--tables needs {error.name}; install nvstream with its `train` extra") from error
    write_tables()
