"""Tens of millions of terms in flat arrays, looked up by their hashes."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from nvcore.lexicon.packed import EditHashes, Hashes, Indices, PackedTerms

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

        # Nearly every rewritten term is absent. One bit says so, where a binary search would miss the cache 20 times.
        bits = (_FILTER_BITS_PER_TERM * (len(runs) + 1)).bit_length()
        self._shift = np.uint64(64 - bits)
        self._filter = np.zeros(1 << bits - 3, np.uint8)
        places = (self._hashes >> self._shift).view(np.int64)
        np.bitwise_or.at(self._filter, places >> 3, 1 << (places.astype(np.uint8) & 7))

    def __len__(self) -> int:
        return len(self._hashes)

    def find(self, hashes: Hashes) -> tuple[Indices, Indices]:
        """Which of the hashes are those of terms, and the numbers of these terms."""
        places = (hashes >> self._shift).view(np.int64)
        likely = (self._filter[places >> 3] >> (places.astype(np.uint8) & 7) & 1).nonzero()[0]
        ranks = self._hashes.searchsorted(hashes[likely])
        found = self._hashes.take(ranks, mode="clip") == hashes[likely]
        return likely[found], self._numbers[ranks[found]]
