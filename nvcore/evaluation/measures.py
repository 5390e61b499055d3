"""Precision, recall and F-measure, and the paired bootstrap that compares two methods by them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Answers = NDArray[np.bool_]


@dataclass(frozen=True)
class Measures:
    """Each is 0 where it would divide by zero."""

    recall: float
    precision: float
    f_measure: float

    @classmethod
    def of(cls, labels: Answers, answers: Answers) -> Self:
        right, wanted, given = int((labels & answers).sum()), int(labels.sum()), int(answers.sum())
        return cls(right / max(wanted, 1), right / max(given, 1), 2 * right / max(wanted + given, 1))


@dataclass(frozen=True)
class Contest:
    """The shares of resamples in which a method has the higher and the lower F-measure. The rest are ties."""

    wins: float
    losses: float


def paired_bootstrap(labels: Answers, answers: Answers, rival: Answers, resamples: int, seed: int) -> Contest:
    """Compare two methods on tables of the same size, drawn from the rows with replacement."""
    # A row matters only by its label and the two answers, so drawing the counts of those eight kinds is the same.
    kinds = np.bincount(4 * labels + 2 * answers + rival, minlength=8)
    drawn = np.random.default_rng(seed).multinomial(len(labels), kinds / len(labels), resamples).reshape(-1, 2, 2, 2)
    ours, theirs = _f_measures(drawn.sum(axis=3)), _f_measures(drawn.sum(axis=2))
    return Contest(float((ours > theirs).mean()), float((ours < theirs).mean()))


def _f_measures(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """From counts by resample, label and answer."""
    doubled = 2 * counts[:, 1, 1]
    measures: NDArray[np.float64] = doubled / np.maximum(doubled + counts[:, 0, 1] + counts[:, 1, 0], 1)
    return measures
