"""`python -m benchmarks.accuracy`: the whole engine's scores, each row judged by a model that never saw its words."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click
import numpy as np

from benchmarks.measuring import note
from benchmarks.results import table
from nvcore import Normalizer, Settings
from nvcore.evaluation.folds import assign_folds, leakless_groups
from nvcore.evaluation.measures import Measures
from nvcore.formats.tables import read_pairs, read_terms
from nvcore.pairs.judge import Judge
from nvcore.text.sudachi import Analyzer
from nvcore.training.dictionary_pairs import dictionary_pairs
from nvcore.training.fitting import fit_model
from nvcore.training.pairs import PAIR_FILES, LabelledPair, bundled_pairs, labelled
from streams.cli.options import EXISTING_FILE

Tables = dict[str, list[LabelledPair]]
Scored = list[tuple[bool, bool]]  # each row's label, and the answer

_CLASSIFIED, _STREAMED = ("natural",), ("confusable", "kinds")
_FEWEST_OCCURRENCES = 5


@click.command(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.argument("outside", nargs=-1, type=EXISTING_FILE)
@click.option("--vocabulary", type=EXISTING_FILE, help="Terms and counts. The frequent ones are streamed first.")
@click.option("--folds", default=10, type=click.IntRange(2))
def main(outside: tuple[Path, ...], vocabulary: Path | None, folds: int) -> None:
    """Score the bundled pairs by cross-validation, and the labelled tables in OUTSIDE, beside Sudachi."""
    tables = {path.stem: labelled(read_pairs(path, labelled=True)) for path in (*PAIR_FILES, *outside)}
    counted = read_terms(vocabulary) if vocabulary else ()
    terms = [term for term, count in counted if count is None or count >= _FEWEST_OCCURRENCES]
    scored: dict[tuple[str, str], Scored] = defaultdict(list)
    by_sudachi = Analyzer().normalized_form
    for settings, held_out in _held_out(tables, folds):
        judge = Judge.of(settings)
        for name in (*_CLASSIFIED, *(path.stem for path in outside)):
            scored[name, "classify"] += [(row.label, judge.verdict(*row[:2]).label) for row in held_out[name]]
            scored[name, "Sudachi"] += _compared(held_out[name], by_sudachi)
        for name in _STREAMED:
            words = [*terms, *(word for row in tables[name] for word in row[:2])]
            scored[name, "stream of tokens"] += _compared(held_out[name], _after_stream(settings, words, False))
            scored[name, "stream of text"] += _compared(held_out[name], _after_stream(settings, words, True))
            scored[name, "Sudachi"] += _compared(held_out[name], by_sudachi)
    rows = [[*key, *figures(answers)] for key, answers in scored.items()]
    click.echo("\n".join(table(["Table", "By", "Rows", "Variants found", "Others merged", "Precision", "F1"], rows)))


def figures(scored: Scored) -> list[str | float]:
    labels, answers = np.array(scored).T
    measures = Measures.of(labels, answers)
    shares = measures.recall, answers[~labels].mean(), measures.precision, measures.f_measure
    return [len(scored), *(f"{share:.3f}" for share in shares)]


def split(tables: Tables, folds: int) -> Iterator[tuple[list[LabelledPair], Tables]]:
    """For each fold, the bundled pairs to train on and each table's rows to score. They share no word."""
    rows = [row for each in tables.values() for row in each]
    numbers = assign_folds(leakless_groups(rows), np.array([row.label for row in rows]), folds, seed=0)
    fold_of, bundled = dict(zip(rows, numbers, strict=True)), bundled_pairs()
    for fold in range(folds):
        held_out = {name: [row for row in each if fold_of[row] == fold] for name, each in tables.items()}
        yield [row for row in bundled if fold_of[row] != fold], held_out


def _held_out(tables: Tables, folds: int) -> Iterator[tuple[Settings, Tables]]:
    from_dictionary = dictionary_pairs(0)
    with tempfile.TemporaryDirectory() as folder:
        for fold, (training, held_out) in enumerate(split(tables, folds), 1):
            note(f"fold {fold} of {folds}")
            fit_model(training, from_dictionary).save(path := Path(folder, f"{fold}.npz"))
            yield Settings(model=path), held_out


def _after_stream(settings: Settings, words: Sequence[str], as_text: bool) -> Callable[[str], str]:
    """What a word comes out as once each of `words` has been a document."""
    normalizer = Normalizer(settings)

    def normalized(word: str) -> str:
        return (normalizer.normalize_text(word) if as_text else normalizer.normalize([word])).text

    for word in words:
        normalized(word)
    return normalized


def _compared(rows: Sequence[LabelledPair], form: Callable[[str], str]) -> Scored:
    return [(row.label, form(row.word_a) == form(row.word_b)) for row in rows]


if __name__ == "__main__":
    main()
