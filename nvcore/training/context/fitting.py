"""Fits the context model. Its examples come from lines that its counts have not seen, as all later text will."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from nvcore.context.features import Counts
from nvcore.context.model import ContextModel, inputs_of
from nvcore.errors import InputError
from nvcore.lookup.table import Table
from nvcore.spelling.words import Words
from nvcore.training.context.analysis import Analyst
from nvcore.training.context.counting import Tallies, TextCounter, put_common_words
from nvcore.training.context.examples import ExampleMaker, Examples
from nvcore.training.context.labelled import Occurrence, as_examples
from nvcore.training.context.phrases import set_phrases, windows_of

_BLOCK, _HELD_OUT = 200, 5  # of every five blocks of lines, one gives examples; a block keeps an article together
_ROUNDS = 3  # of respelling each line
_FOLDS = 5
_FEWEST_EXAMPLES = 100
_NETWORKS, _HIDDEN_UNITS, _EPOCHS, _PENALTY = 4, 32, 15, 0.005
_LAST_EPOCHS, _LAST_STEP = 3, 1e-4
_LABELLED_SHARE = 0.3  # of the weight of all the examples
_INPUT_SCALE = 16
_LARGEST_WEIGHT = 1000  # so that a unit's sum is exact in 32-bit floats


class Prepared(NamedTuple):
    """All that comes from the text."""

    table: Table
    examples: Examples
    unseen: Counts  # without the lines that gave the examples
    whole: Counts


def prepare(lines: Sequence[str], words: Words, seed: int = 0) -> Prepared:
    analyst, phrases = Analyst(words), set_phrases()
    counter = TextCounter(analyst)
    counter.count_phrases(windows_of(phrases, analyst.table, words))
    is_held_out = [number // _BLOCK % _HELD_OUT == 0 for number in range(len(lines))]
    for text in analyst.analyse([line for line, is_out in zip(lines, is_held_out, strict=True) if not is_out]):
        counter.count(text)
    unseen, whole = Counts(), Counts()
    counter.tallies.into(unseen)
    maker = ExampleMaker(analyst, counter.sources, phrases, seed)
    examples: list[Examples] = []
    for text in analyst.analyse([line for line, is_out in zip(lines, is_held_out, strict=True) if is_out]):
        examples += maker.as_written(text), maker.on_their_own(text), *(maker.respelled(text) for _ in range(_ROUNDS))
        counter.count(text)
    counter.tallies.into(whole)
    for counts in (unseen, whole):
        put_common_words(counts, phrases)
    labels = [label for each in examples for label in each.labels]
    if min(labels.count(True), labels.count(False)) < _FEWEST_EXAMPLES:
        raise InputError("there is too little Japanese text to train on; give some megabytes of it")
    return Prepared(analyst.table, Examples(np.concatenate([each.windows for each in examples]), labels), unseen, whole)


def fit_context_model(prepared: Prepared, occurrences: Sequence[Occurrence], seed: int = 0) -> ContextModel:
    table, labelled = prepared.table, as_examples(occurrences, prepared.table)
    labels, folds = np.array(labelled.labels, bool), np.arange(len(occurrences)) % _FOLDS

    def with_labels(counts: Counts, chosen: NDArray[np.bool_]) -> Counts:
        tallies, counts = Tallies(), Counts(counts.cells.copy())
        for label, rows in (("right", chosen & labels), ("wrong", chosen & ~labels)):
            for counted in (label, f"{label} stems", f"{label} tags"):
                tallies.add(counted, table.described(labelled.windows[rows]).hashes)
        tallies.into(counts)
        return counts

    # Each labelled row is learned twice. Without its own label among the counts it teaches about other sentences,
    # and with it that a sentence which has been labelled follows its label.
    whole = with_labels(prepared.whole, folds >= 0)
    parts = [(with_labels(prepared.unseen, folds >= 0), prepared.examples.windows)]
    parts += [(with_labels(prepared.whole, folds != fold), labelled.windows[folds == fold]) for fold in range(_FOLDS)]
    parts += [(whole, labelled.windows)]
    inputs = np.concatenate([inputs_of(counts, *table.described(rows)) for counts, rows in parts])
    answers = np.concatenate([prepared.examples.labels, *(labels[folds == fold] for fold in range(_FOLDS)), labels])
    weights = np.ones(len(answers), np.float32)
    weights[len(prepared.examples.labels) :] = min(_LABELLED_SHARE * len(answers) / max(len(labels), 1), 30)
    weights[len(answers) - len(labels) :] /= 3
    np.divide(inputs, _INPUT_SCALE, out=inputs)
    # Several small networks disagree where the examples say little, so their mean is less often sure by chance.
    networks = [
        MLPClassifier((_HIDDEN_UNITS,), batch_size=512, max_iter=_EPOCHS, alpha=_PENALTY, random_state=seed + number)
        for number in range(_NETWORKS)
    ]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for network in networks:
            network.fit(inputs, answers, sample_weight=weights)
            # Small last steps, or the result depends on which examples happened to come last.
            network.set_params(warm_start=True, learning_rate_init=_LAST_STEP, max_iter=_LAST_EPOCHS)
            network.fit(inputs, answers, sample_weight=weights)
    return _as_one_in_whole_numbers(networks, whole)


def _as_one_in_whole_numbers(networks: Sequence[MLPClassifier], counts: Counts) -> ContextModel:
    hidden = np.hstack([np.vstack((each.coefs_[0] / _INPUT_SCALE, each.intercepts_[0])) for each in networks])
    units = np.concatenate([each.coefs_[1][:, 0] for each in networks]).astype(np.float64)
    first, second = (_LARGEST_WEIGHT / float(np.abs(each).max()) for each in (hidden[:-1], units))
    output = np.append(units * second, sum(float(each.intercepts_[1][0]) for each in networks) * first * second)
    scale = 1 / (first * second * len(networks))
    return ContextModel(counts, np.rint(hidden * first).astype(np.float32), np.rint(output), scale)
