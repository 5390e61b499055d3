"""Counts the words that stand beside each term of a text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csr_array

from nvcore.index.packed import Indices
from nvcore.pairs.contexts import ContextVector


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
    def __init__(self, counts: csr_array) -> None:
        self._counts = counts
        self._shares = counts.sum(axis=0) / max(counts.sum(), 1)

    def similarities(self, pairs: Indices) -> list[float]:
        """For each row of two term numbers; 0 for a term that was never seen beside a word."""
        return [self._vector(first).cosine(self._vector(second)) or 0.0 for first, second in pairs.tolist()]

    def _vector(self, term: int) -> ContextVector:
        row = slice(*self._counts.indptr[term : term + 2])
        words, seen = self._counts.indices[row], self._counts.data[row]
        return ContextVector.of(words, seen, seen.sum() * self._shares[words])


def _numbered(words: Sequence[str], numbers: dict[str, int]) -> Indices:
    return np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int64)
