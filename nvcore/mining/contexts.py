"""The paper's feature F4: how alike the contexts of two terms are, as the cosine of their PPMI vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from nvcore.index.packed import Indices


@dataclass(frozen=True)
class Sightings:
    """What one stretch of text holds, with terms and context words numbered by their place in these lists."""

    terms: list[str]
    counts: Indices
    contexts: list[str]
    together: Indices  # a row (term, context) each time that the two meet


class ContextCounts:
    """Sums sightings, in memory that grows with the distinct pairs of term and context word and not with the text."""

    def __init__(self) -> None:
        self._terms: dict[str, int] = {}
        self._contexts: dict[str, int] = {}
        self._counts: list[int] = []
        self._matrix = csr_array((0, 0), dtype=np.int64)
        self._waiting: list[Indices] = []
        self._waiting_rows = 0

    def add(self, sightings: Sightings) -> None:
        terms, contexts = _numbered(sightings.terms, self._terms), _numbered(sightings.contexts, self._contexts)
        self._counts += [0] * (len(self._terms) - len(self._counts))
        for term, count in zip(terms.tolist(), sightings.counts.tolist(), strict=True):
            self._counts[term] += count
        self._waiting.append(np.stack([terms[sightings.together[:, 0]], contexts[sightings.together[:, 1]]]))
        self._waiting_rows += len(sightings.together)
        if self._waiting_rows > self._matrix.nnz:
            self._sum_waiting()

    def terms(self) -> list[tuple[str, int]]:
        """Each term with its count. Its place here is its number in `vectors`."""
        return list(zip(self._terms, self._counts, strict=True))

    def vectors(self) -> "ContextVectors":
        self._sum_waiting()
        return ContextVectors(self._matrix)

    def _sum_waiting(self) -> None:
        places = np.concatenate([np.empty((2, 0), np.int64), *self._waiting], axis=1)
        shape = (len(self._terms), len(self._contexts))
        self._matrix.resize(shape)
        self._matrix += coo_array((np.ones(places.shape[1], np.int64), tuple(places)), shape=shape).tocsr()
        self._waiting, self._waiting_rows = [], 0


class ContextVectors:
    """A unit vector of positive pointwise mutual information for each term."""

    def __init__(self, counts: csr_array) -> None:
        rows = np.arange(counts.shape[0]).repeat(np.diff(counts.indptr))
        by_term, by_context = counts.sum(axis=1).astype(float), counts.sum(axis=0).astype(float)
        weights = np.log(counts.data * by_term.sum() / (by_term[rows] * by_context[counts.indices])).clip(min=0)
        lengths = np.sqrt(np.bincount(rows, weights**2, counts.shape[0]))
        weights /= np.where(lengths > 0, lengths, 1)[rows]
        self._vectors = csr_array((weights, counts.indices, counts.indptr), shape=counts.shape)

    def similarities(self, pairs: Indices) -> NDArray[np.float64]:
        """The cosine for each row of two term numbers; 0 for a term that was never seen beside a word."""
        cosines: NDArray[np.float64] = self._vectors[pairs[:, 0]].multiply(self._vectors[pairs[:, 1]]).sum(axis=1)
        return cosines


def _numbered(words: Sequence[str], numbers: dict[str, int]) -> Indices:
    return np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int64)
