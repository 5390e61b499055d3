"""Cross-validation folds in which no word is both trained and tested on."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from nvcore.errors import InputError
from nvcore.text.folding import fold


def connected_groups(pairs: Sequence[tuple[str, str]]) -> NDArray[np.int64]:
    """A number for each pair, equal for pairs that are linked through shared words, in any width or case."""
    numbers: dict[str, int] = {}
    ends = np.array([[numbers.setdefault(fold(word).casefold(), len(numbers)) for word in pair] for pair in pairs])
    graph = coo_array((np.ones(len(ends)), tuple(ends.T)), shape=(len(numbers), len(numbers)))
    groups: NDArray[np.int64] = connected_components(graph, directed=False)[1][ends[:, 0]].astype(np.int64)
    return groups


def assign_folds(groups: NDArray[np.int64], labels: NDArray[np.bool_], folds: int, seed: int) -> NDArray[np.int64]:
    """The fold of each row: whole groups, largest first, each to the fold that has least of its labels."""
    sizes = np.zeros((groups.max() + 1, 2))
    np.add.at(sizes, (groups, labels.astype(int)), 1)
    for label, holders in enumerate(np.count_nonzero(sizes, axis=0)):
        if holders < folds:
            raise InputError(
                f"{folds} folds need label {label} in at least {folds} groups of rows that share no word, "
                f"and the table has it in {holders}; add rows or use fewer --folds"
            )
    shares = sizes / sizes.sum(axis=0)
    shuffled = np.random.default_rng(seed).permutation(len(shares))
    filled = np.zeros((folds, 2))
    fold_of_group = np.zeros(len(shares), np.int64)
    for group in shuffled[np.argsort(-shares[shuffled].sum(axis=1), kind="stable")]:
        emptiest = np.lexsort((filled.sum(axis=1), filled @ shares[group]))[0]
        fold_of_group[group] = emptiest
        filled[emptiest] += shares[group]
    return fold_of_group[groups]
