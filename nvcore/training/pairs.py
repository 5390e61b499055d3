"""The model-labelled pairs that ship with the package."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from nvcore.dictionary.tables import DATA
from nvcore.formats.tables import PairRow, read_pairs

PAIR_FILES = sorted((DATA / "pairs").glob("*.tsv"))


class LabelledPair(NamedTuple):
    word_a: str
    word_b: str
    label: bool
    similarity: float | None = None


def labelled(rows: Iterable[PairRow]) -> list[LabelledPair]:
    """The rows with a label; `?` is left out."""
    return [LabelledPair(row.word_a, row.word_b, row.label, row.similarity) for row in rows if row.label is not None]


def bundled_pairs() -> list[LabelledPair]:
    return [pair for path in PAIR_FILES for pair in labelled(read_pairs(path, labelled=True))]


def connected_groups(pairs: Sequence[LabelledPair]) -> list[int]:
    """A number for each pair, shared by the pairs that are linked through a word, for splitting without leaks."""
    _, words = np.unique([pair[:2] for pair in pairs], return_inverse=True)
    first, second = words.reshape(-1, 2).T
    size = int(words.max()) + 1
    groups = connected_components(coo_array((np.ones(len(pairs)), (first, second)), (size, size)), directed=False)[1]
    return [int(group) for group in groups[first]]
