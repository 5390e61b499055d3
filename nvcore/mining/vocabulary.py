"""Tens of millions of terms in flat arrays, looked up by their hashes."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from nvcore.index.packed import EditHashes, Hashes, HashFilter, Indices, PackedTerms

MAX_TERM_LENGTH = 64
SLOTS_AT_ONCE = 1 << 15

_ROWS_AT_ONCE = 1 << 12
_FILTER_BITS_PER_TERM = 32


class Vocabulary:
    """Terms numbered in the order given. A repeated term counts as its first row, with the sum of the counts."""

    def __init__(self, rows: Iterable[tuple[str, int | None]]) -> None:
        parts, hashes, counts = [PackedTerms.of([])], [np.empty(0, np.uint64)], [np.empty(0, np.int64)]
        self.too_long = 0
        remaining = iter(rows)
        while chunk := list(islice(remaining, _ROWS_AT_ONCE)):
            usable = [row for row in chunk if len(row[0]) <= MAX_TERM_LENGTH]
            self.too_long += len(chunk) - len(usable)
            parts.append(PackedTerms.of([term for term, _ in usable]))
            hashes.append(EditHashes(parts[-1]).whole)
            counts.append(np.array([count or 0 for _, count in usable], np.int64))
        self.terms = PackedTerms.joined(parts)
        del parts
        self._file(np.concatenate(hashes), np.concatenate(counts))

    def _file(self, hashes: Hashes, counts: Indices) -> None:
        order = hashes.argsort()
        hashes = hashes[order]
        differs = np.ones(len(hashes), bool)
        differs[1:] = hashes[1:] != hashes[:-1]
        runs = differs.nonzero()[0]
        self._hashes = hashes[runs]
        self._numbers = np.minimum.reduceat(order, runs)
        self.is_first = np.zeros(len(hashes), bool)
        self.is_first[self._numbers] = True
        self.counts = np.zeros(len(hashes), np.int64)
        self.counts[self._numbers] = np.add.reduceat(counts[order], runs)
        self._filter = HashFilter.with_room(_FILTER_BITS_PER_TERM * len(runs))
        self._filter.add(self._hashes)

    def __len__(self) -> int:
        return len(self._hashes)

    def find(self, hashes: Hashes) -> tuple[Indices, Indices]:
        """Which of the hashes are those of terms, and the numbers of these terms."""
        likely = self._filter.passing(hashes)
        ranks = self._hashes.searchsorted(hashes[likely])
        found = self._hashes.take(ranks, mode="clip") == hashes[likely]
        return likely[found], self._numbers[ranks[found]]
