"""Many terms as flat arrays, and the hashes of everything one edit away from them.

A term's hash is a polynomial in its code points, modulo 2**64, so replacing, deleting or inserting a character
changes it by a sum that NumPy works out for all characters at once. Positions count code points.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]
Indices = NDArray[np.int64]
Codes = NDArray[np.uint32]

END = 0x0A  # follows each term, so that the place after its last character has a slot too
_BASE = 0x9E3779B97F4A7C15
_INVERSE = np.uint64(pow(_BASE, -1, 2**64))
_WILDCARD = np.uint64(0x110001)  # above every code point
_ENCODING = ("utf-32-le", "surrogatepass")


def spread(starts: Indices, counts: Indices) -> Indices:
    """The ranges `start, ..., start + count - 1`, one after another."""
    ends = counts.cumsum()
    indices: Indices = (starts - ends + counts).repeat(counts)
    indices += np.arange(len(indices))
    return indices


@dataclass(frozen=True)
class PackedTerms:
    """Term `i` is `codes[starts[i] : starts[i + 1] - 1]`."""

    codes: Codes
    starts: Indices

    @classmethod
    def of(cls, terms: Collection[str]) -> Self:
        starts = np.zeros(len(terms) + 1, np.int64)
        (np.fromiter(map(len, terms), np.int64, len(terms)) + 1).cumsum(out=starts[1:])
        return cls(np.frombuffer(chr(END).join([*terms, ""]).encode(*_ENCODING), np.uint32), starts)

    @classmethod
    def joined(cls, parts: Sequence["PackedTerms"]) -> Self:
        offsets = np.cumsum([0, *(len(part.codes) for part in parts)])
        starts = [part.starts[:-1] + offset for part, offset in zip(parts, offsets, strict=False)]
        return cls(np.concatenate([part.codes for part in parts]), np.concatenate([*starts, offsets[-1:]]))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def sizes(self) -> Indices:
        """The slots of each term: one more than its length."""
        return self.starts[1:] - self.starts[:-1]

    def parts(self, slots: int) -> Iterator[tuple[int, "PackedTerms"]]:
        """Views of about this many slots each, with the number of their first term."""
        first = 0
        while first < len(self):
            stop = min(len(self), int(self.starts.searchsorted(self.starts[first] + slots)))
            starts = self.starts[first : stop + 1]
            yield first, PackedTerms(self.codes[starts[0] : starts[-1]], starts - starts[0])
            first = stop

    def strings(self, numbers: Indices) -> list[str]:
        starts = self.starts[numbers]
        sizes = self.starts[numbers + 1] - starts
        text = self.codes[spread(starts, sizes)].tobytes().decode(*_ENCODING)
        strings = text.split(chr(END))
        if len(strings) == len(numbers) + 1:
            return strings[:-1]
        # Some term holds a line break itself.
        return [text[start : stop - 1] for start, stop in pairwise([0, *sizes.cumsum().tolist()])]


class HashFilter:
    """A bit for each hash, set if a hash that begins like it was added.

    Nearly every edited term is absent. One bit says so, where a binary search would miss the cache 20 times.
    """

    def __init__(self, bits: NDArray[np.uint8]) -> None:
        self.bits = bits
        self._shift = np.uint64(62 - len(bits).bit_length())

    @classmethod
    def with_room(cls, bits: int) -> Self:
        """An empty filter of at least this many bits."""
        return cls(np.zeros(1 << (bits >> 3).bit_length(), np.uint8))

    def add(self, hashes: Hashes) -> None:
        np.bitwise_or.at(self.bits, *self._places(hashes))

    def passing(self, hashes: Hashes) -> Indices:
        """Which of the hashes may have been added."""
        places, masks = self._places(hashes)
        return np.flatnonzero(self.bits.take(places) & masks != 0)

    def _places(self, hashes: Hashes) -> tuple[Indices, NDArray[np.uint8]]:
        places = (hashes >> self._shift).view(np.int64)
        return places >> 3, np.left_shift(1, places.astype(np.uint8) & 7)


class EditHashes:
    """The hash of each term, and for each slot the hash of its term edited there."""

    def __init__(self, terms: PackedTerms) -> None:
        sizes = terms.sizes()
        self.codes = terms.codes
        self.ends = terms.starts[1:] - 1
        self.owners = np.arange(len(terms)).repeat(sizes)
        self.positions = np.arange(len(terms.codes)) - terms.starts[self.owners]
        self.is_character = np.ones(len(terms.codes), bool)
        self.is_character[self.ends] = False
        self._weights: Hashes = np.full(sizes.max(initial=0), _BASE, np.uint64).cumprod()[self.positions]
        self._own: Hashes = (self._weights * terms.codes + self._weights) * self.is_character
        before = self._own.cumsum() - self._own
        self._prefixes: Hashes = before - before[terms.starts[:-1]][self.owners]
        self.whole: Hashes = self._prefixes[self.ends]
        self._suffixes: Hashes = self.whole[self.owners] - self._prefixes

    def blanked(self) -> Hashes:
        """A wildcard in place of the slot's character, or after the term for its last slot."""
        hashes: Hashes = self._prefixes + self._suffixes - self._own + self._weights * _WILDCARD
        return hashes

    def widened(self) -> Hashes:
        """A wildcard inserted before the slot."""
        hashes: Hashes = self._prefixes + self._weights * _WILDCARD + self._suffixes * np.uint64(_BASE)
        return hashes

    def deleted(self, slots: Indices) -> Hashes:
        return self._prefixes[slots] + (self._suffixes[slots] - self._own[slots]) * _INVERSE

    def replaced(self, slots: Indices, codes: Codes) -> Hashes:
        change = codes.astype(np.uint64) - self.codes[slots]
        return self.whole[self.owners[slots]] + self._weights[slots] * change

    def begins(self, slots: Indices, pieces: "Pieces") -> NDArray[np.bool_]:
        """Whether each piece stands in the term from its slot on."""
        found = self._prefixes.take(slots + pieces.lengths, mode="clip") - self._prefixes[slots]
        same: NDArray[np.bool_] = found == self._weights[slots] * pieces.hashes
        return same

    def rewritten(self, slots: Indices, old: "Pieces", new: "Pieces") -> Hashes:
        """The piece `old`, which begins at the slot, replaced by the piece `new`, which is no longer."""
        shortened = old.lengths - new.lengths
        shifts = _INVERSE ** np.arange(shortened.max(initial=0) + 1, dtype=np.uint64)
        rest = self._suffixes[slots + old.lengths] * shifts[shortened]
        hashes: Hashes = self._prefixes[slots] + self._weights[slots] * new.hashes + rest
        return hashes


@dataclass(frozen=True)
class Pieces:
    """Strings that may stand anywhere in a term, as their lengths and hashes."""

    lengths: Indices
    hashes: Hashes

    @classmethod
    def of(cls, strings: Collection[str]) -> Self:
        packed = PackedTerms.of(strings)
        return cls(packed.sizes() - 1, EditHashes(packed).whole * _INVERSE)

    def __getitem__(self, chosen: Indices) -> "Pieces":
        return Pieces(self.lengths[chosen], self.hashes[chosen])


class EditPatterns:
    """A set of single edits: `("ア", "ァ")` replaces either by the other, and `("ー", "")` inserts or deletes."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.pairs = frozenset((max(pair), min(pair)) for pair in pairs if pair[0] != pair[1])
        for pair in self.pairs:
            if max(map(len, pair)) > 1:
                raise ValueError(f"a pattern edits one character, and {pair} edits more")
        swaps = sorted((ord(a), ord(b)) for x, y in self.pairs if y for a, b in ((x, y), (y, x)))
        sources, self._targets = np.array(swaps, np.uint32).reshape(-1, 2).T.copy()
        # Tables by code point. Their last entry is empty, and stands for all higher ones.
        size = max((ord(high) for high, _ in self.pairs), default=0) + 2
        self._counts = np.bincount(sources, minlength=size)
        self._firsts = self._counts.cumsum() - self._counts
        self._optional = np.zeros(size, bool)
        self._optional[[ord(high) for high, low in self.pairs if not low]] = True

    def optional(self, codes: Codes) -> NDArray[np.bool_]:
        """Whether each character may be inserted or deleted."""
        return self._optional.take(codes, mode="clip")

    def replacements(self, codes: Codes) -> tuple[Indices, Codes]:
        """Each index of `codes` once for every character that may stand there instead, and that character."""
        counts = self._counts.take(codes, mode="clip")
        return np.arange(len(codes)).repeat(counts), self._targets[
            spread(self._firsts.take(codes, mode="clip"), counts)
        ]
