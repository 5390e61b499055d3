"""Cross-validation folds in which no word is both trained and tested on."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedGroupKFold

from nvcore.errors import InputError
from nvcore.text.folding import fold
from nvcore.training.pairs import LabelledPair, connected_groups


def leakless_groups(pairs: Sequence[LabelledPair]) -> NDArray[np.int64]:
    """The connected groups, where a word in another width or case is still the word that was trained on."""
    plain = [LabelledPair(fold(a).casefold(), fold(b).casefold(), label) for a, b, label, _ in pairs]
    return np.array(connected_groups(plain), np.int64)


def assign_folds(groups: NDArray[np.int64], labels: NDArray[np.bool_], folds: int, seed: int) -> NDArray[np.int64]:
    """The fold of each row: whole groups, with each label spread as evenly as they allow."""
    sizes = np.zeros((groups.max() + 1, 2))
    np.add.at(sizes, (groups, labels.astype(int)), 1)
    for label, holders in enumerate(np.count_nonzero(sizes, axis=0)):
        if holders < folds:
            raise InputError(
                f"{folds} folds need label {label} in at least {folds} groups of rows that share no word, "
                f"and the table has it in {holders}; add rows or use fewer --folds"
            )
    numbers = np.zeros(len(labels), np.int64)
    splits = StratifiedGroupKFold(folds, shuffle=True, random_state=seed).split(labels, labels, groups)
    for number, (_, rows) in enumerate(splits):
        numbers[rows] = number
    return numbers
