"""The paper's two experiments: its method beside the comparison methods, and each feature left out in turn."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from nvcore.errors import InputError
from nvcore.evaluation.folds import assign_folds, leakless_groups
from nvcore.evaluation.measures import Answers, Contest, Measures, paired_bootstrap
from nvcore.evaluation.methods import CrossValidation, Features, Scores, aramaki_features, only_groups
from nvcore.pairs.features import FEATURE_GROUPS
from nvcore.text.sudachi import core_analyzer
from nvcore.training.fitting import featurize
from nvcore.training.pairs import LabelledPair

PAPER_GROUPS = tuple(group for group in FEATURE_GROUPS if group.startswith("F"))
GENERAL_GROUPS = ("F1", "F2", "F3")
STRONGEST_GROUPS = ("F5", "F7", "F10")
STRONGEST_FINDINGS = frozenset(f"{group}:same" for group in STRONGEST_GROUPS)


@dataclass(frozen=True)
class Method:
    name: str
    description: str
    score: Callable[[], Scores]
    ranks: bool = True  # a rule only answers yes or no, so it has a point and no curve


@dataclass(frozen=True)
class Outcome:
    method: Method
    scores: Scores
    measures: Measures
    against_proposed: Contest


@dataclass(frozen=True)
class Report:
    """`comparisons` starts with the proposed method; `ablations` is that method without one group of features."""

    labels: Answers
    groups: int
    fold_sizes: list[int]
    resamples: int
    comparisons: list[Outcome]
    ablations: list[Outcome]


def run_experiments(
    pairs: Sequence[LabelledPair],
    folds: int = 10,
    resamples: int = 10_000,
    seed: int = 0,
    track: Callable[[list[Method]], Iterable[Method]] = iter,
) -> Report:
    """Cross-validate every method on the same folds. `track` may wrap the methods in a progress bar."""
    if not pairs:
        raise InputError("the table has no row labelled 1 or 0")
    labels = np.array([pair.label for pair in pairs])
    groups = leakless_groups(pairs)
    validation = CrossValidation(labels, assign_folds(groups, labels, folds, seed), seed)
    comparisons, ablations = _methods(pairs, featurize(pairs), validation)
    scored = [(method, method.score()) for method in track(comparisons + ablations)]
    proposed = scored[0][1] > 0
    outcomes = [
        Outcome(
            method,
            scores,
            Measures.of(labels, scores > 0),
            paired_bootstrap(labels, scores > 0, proposed, resamples, seed),
        )
        for method, scores in scored
    ]
    return Report(
        labels,
        len(np.unique(groups)),
        np.bincount(validation.folds).tolist(),
        resamples,
        outcomes[: len(comparisons)],
        outcomes[len(comparisons) :],
    )


def _methods(
    pairs: Sequence[LabelledPair], rows: Sequence[Features], validation: CrossValidation
) -> tuple[list[Method], list[Method]]:
    words = [(pair.word_a, pair.word_b) for pair in pairs]
    normalized = core_analyzer().normalized_form

    def svm(name: str, description: str, groups: Sequence[str]) -> Method:
        return Method(name, description, lambda: validation.scores(only_groups(rows, groups)))

    def rule(name: str, description: str, answers: Sequence[bool]) -> Method:
        return Method(name, description, lambda: np.where(answers, 1.0, -1.0), ranks=False)

    comparisons = [
        svm("Proposed", "SVM, F1-F12", PAPER_GROUPS),
        Method("nvstream", "SVM, all features, as shipped", partial(validation.scores, rows, soft_margin=None)),
        rule("A", "every pair is a variant", [True] * len(pairs)),
        svm("B", "SVM, F1-F3", GENERAL_GROUPS),
        Method(
            "C", "SVM, features after Aramaki", lambda: validation.scores([aramaki_features(*two) for two in words])
        ),
        rule("D", "same normalized form in Sudachi", [normalized(a) == normalized(b) for a, b in words]),
        rule("E", "F5, F7 or F10 holds", [not STRONGEST_FINDINGS.isdisjoint(row) for row in rows]),
        svm("F", "SVM, F5, F7 and F10", STRONGEST_GROUPS),
    ]
    ablations = [
        svm(left_out, f"SVM, F1-F12 without {left_out}", [group for group in PAPER_GROUPS if group != left_out])
        for left_out in PAPER_GROUPS
    ]
    return comparisons, ablations
