"""The methods that the paper compares. Each scores every row without having been trained on it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from nvcore.pairs.difference import difference
from nvcore.text.scripts import scripts
from nvcore.training.fitting import make_classifier

PAPER_SOFT_MARGIN = 1.0

Features = dict[str, float]
Scores = NDArray[np.float64]  # a pair is called a variant where its score is above 0


@dataclass(frozen=True)
class CrossValidation:
    labels: NDArray[np.bool_]
    folds: NDArray[np.int64]
    seed: int

    def scores(self, rows: Sequence[Features], soft_margin: float | None = PAPER_SOFT_MARGIN) -> Scores:
        """Each fold's margins under the SVM fitted to the other folds. None keeps the shipped model's soft margin."""
        classifier = make_classifier(self.seed)
        if soft_margin is not None:
            classifier[-1].set_params(C=soft_margin)
        features = np.array(rows, object)
        scores = np.zeros(len(rows))
        for fold in np.unique(self.folds):
            tested = self.folds == fold
            if any(features[~tested]):
                classifier.fit(list(features[~tested]), self.labels[~tested])
                scores[tested] = classifier.decision_function(list(features[tested]))
            else:
                scores[tested] = 2 * self.labels[~tested].mean() - 1  # with no features, the commoner label
        return scores


def only_groups(rows: Sequence[Features], groups: Collection[str]) -> list[Features]:
    kept = {name for name in set().union(*rows) if name.partition(":")[0] in groups}
    return [{name: value for name, value in row.items() if name in kept} for row in rows]


def aramaki_features(a: str, b: str) -> Features:
    """The paper's F'1-F'7, after Aramaki et al. (2008): what differs, the characters beside it, a similarity."""
    found = difference(a, b)
    places = [("part", found.left), ("part", found.right), ("before", found.before[-1:]), ("after", found.after[:1])]
    features = {f"C:{place}={text}": 1.0 for place, text in places}
    features |= {f"C:{place} script={scripts(text)}": 1.0 for place, text in places}
    features["C:similarity"] = 1 - 2 * Levenshtein.distance(a, b) / max(len(a) + len(b), 1)
    return features
