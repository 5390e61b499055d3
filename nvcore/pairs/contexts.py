"""The paper's feature F4: how alike the contexts of two terms are. The stream and `mine` count them their own ways."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray


class ContextVector(NamedTuple):
    """The words beside a term, by their numbers, and the positive pointwise mutual information of each."""

    words: NDArray[np.int64]
    weights: NDArray[np.float64]

    @classmethod
    def of(cls, words: ArrayLike, seen: ArrayLike, expected: ArrayLike) -> Self:
        """From how often each word was seen beside the term, and how often chance would put it there."""
        return cls(np.asarray(words, np.int64), np.log(np.divide(seen, expected)).clip(min=0))

    def cosine(self, other: Self) -> float | None:
        """None if one has no telling neighbours, as in a list of words."""
        _, own, theirs = np.intersect1d(self.words, other.words, assume_unique=True, return_indices=True)
        lengths = np.linalg.norm(self.weights) * np.linalg.norm(other.weights)
        return float(self.weights[own] @ other.weights[theirs] / lengths) if lengths else None
