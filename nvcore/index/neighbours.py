"""Finds the terms at Levenshtein distance 1 from a word, and takes new terms while it serves.

A term is filed under its own hash and, for each character, under the hash of the term with a wildcard there. The
keys lie in sorted arrays, a few of growing size, so that adding a term never moves the large ones. RapidFuzz
confirms every hit, so a collision of hashes costs time and never gives a wrong neighbour.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from nvcore.index.packed import EditHashes, EditPatterns, Hashes, HashFilter, Indices, PackedTerms, spread

_NUMBER = np.uint64(2**32 - 1)
_KEY = ~_NUMBER
_SLOTS_AT_ONCE = 1 << 15  # keeps the temporary arrays in the processor's cache
_HITS_AT_ONCE = 1 << 16
_SMALL_SEGMENT = 1024  # terms; merging into one this small is cheaper than searching another
_LARGE_SEGMENT = 1 << 17  # terms; one this large stays as it is, since a merge needs its memory twice
_SEGMENT_RATIO = 12
_FILTER_BITS_PER_KEY = 12
_ANY_CHARACTER = -1


@dataclass(frozen=True)
class _Probes:
    """The keys that may be filed, in ascending order, which makes the binary searches share cache lines."""

    keys: Hashes
    queries: Indices
    optional_at: Indices  # the position at which a hit must have a character that the patterns let go

    @classmethod
    def of(cls, keys: Hashes, queries: Indices, optional_at: Indices, filed: HashFilter) -> Self:
        keys = keys & _KEY
        likely = filed.passing(keys)
        order = likely[keys[likely].argsort()]
        return cls(keys[order], queries[order], optional_at[order])

    @classmethod
    def around(cls, terms: PackedTerms, patterns: EditPatterns | None, filed: HashFilter) -> Self:
        edits = EditHashes(terms)
        slots = edits.is_character.nonzero()[0]
        if patterns is None:
            replaced = deleted = slots
            substitutes = edits.blanked()[slots]
        else:
            # Spelling out each allowed replacement never meets the many terms that differ by another one.
            codes = terms.codes[slots]
            which, replacements = patterns.replacements(codes)
            replaced, deleted = slots[which], slots[patterns.optional(codes)]
            substitutes = edits.replaced(replaced, replacements)
        return cls.of(
            np.concatenate([substitutes, edits.deleted(deleted), edits.widened()]),
            np.concatenate([edits.owners[replaced], edits.owners[deleted], edits.owners]),
            np.concatenate([np.full(len(replaced) + len(deleted), _ANY_CHARACTER), edits.positions]),
            filed,
        )


@dataclass(frozen=True)
class _Segment:
    """Terms and their sorted entries. An entry is the high half of a hash above the number of a term."""

    terms: PackedTerms
    entries: Hashes

    @classmethod
    def of(cls, terms: PackedTerms) -> Self:
        entries = np.empty(len(terms.codes), np.uint64)
        for first, part in terms.parts(_SLOTS_AT_ONCE):
            edits = EditHashes(part)
            keys = edits.blanked()
            keys[edits.ends] = edits.whole
            start = terms.starts[first]
            entries[start : start + len(keys)] = keys & _KEY | (edits.owners + first).view(np.uint64)
        entries.sort()
        return cls(terms, entries)

    def followed_by(self, other: "_Segment") -> "_Segment":
        entries = np.concatenate([self.entries, other.entries])
        entries[len(self.entries) :] += np.uint64(len(self.terms))
        entries.sort(kind="stable")  # merges two sorted runs in linear time
        return _Segment(PackedTerms.joined([self.terms, other.terms]), entries)

    def hits(self, probes: _Probes, patterns: EditPatterns | None = None) -> tuple[Indices, Indices]:
        """The distinct pairs of a query and a term that share a key, ordered by query and then term."""
        firsts = self.entries.searchsorted(probes.keys)
        found = (self.entries.take(firsts, mode="clip") & _KEY == probes.keys).nonzero()[0]
        if not len(found):
            return found, found
        firsts = firsts[found]
        counts = self.entries.searchsorted(probes.keys[found] | _NUMBER, "right") - firsts
        numbers = (self.entries[spread(firsts, counts)] & _NUMBER).view(np.int64)
        pairs = probes.queries[found].repeat(counts) << 32 | numbers
        if patterns is not None:
            positions = probes.optional_at[found].repeat(counts)
            codes = self.terms.codes.take(self.terms.starts[numbers] + positions, mode="clip")
            pairs = pairs[(positions == _ANY_CHARACTER) | patterns.optional(codes)]
        pairs.sort()
        pairs = np.concatenate([pairs[:1], pairs[1:][pairs[1:] != pairs[:-1]]])
        return pairs >> 32, pairs & int(_NUMBER)

    def at_distance(
        self, distance: int, words: Sequence[str], probes: _Probes, patterns: EditPatterns | None = None
    ) -> Iterator[tuple[int, list[str]]]:
        """The number of each word that has terms at exactly this distance among its hits, and those terms."""
        queries, numbers = self.hits(probes, patterns)
        for start in range(0, len(queries), _HITS_AT_ONCE):
            some = queries[start : start + _HITS_AT_ONCE]
            terms = self.terms.strings(numbers[start : start + _HITS_AT_ONCE])
            asked = np.array(words, object)[some].tolist()
            right = cpdist(asked, terms, scorer=Levenshtein.distance, score_cutoff=distance) == distance
            terms = list(compress(terms, right.tolist()))
            counts = np.bincount(some[right])
            answered = counts.nonzero()[0]
            stop = 0
            for query, count in zip(answered.tolist(), counts[answered].tolist(), strict=True):
                stop += count
                yield query, terms[stop - count : stop]


class NeighbourIndex:
    """A set of terms that lists those one edit from a word, in the order they were added. Not thread-safe.

    >>> NeighbourIndex(["サーバー", "サーブ", "クライアント"]).neighbours("サーバ")
    ['サーバー', 'サーブ']
    """

    def __init__(self, terms: Iterable[str] = ()) -> None:
        self._segments: list[_Segment] = []
        self._filed = HashFilter.with_room(0)  # the keys of all segments
        self._waiting: dict[str, None] = {}
        self.add(terms)
        self._file_waiting()

    def add(self, terms: Iterable[str]) -> None:
        """Take in terms, ignoring known ones. They are filed together at the next look-up."""
        self._waiting.update(dict.fromkeys(terms))

    def neighbours(self, term: str) -> list[str]:
        return self.neighbours_of([term])[0]

    def neighbours_of(self, terms: Sequence[str], patterns: EditPatterns | None = None) -> list[list[str]]:
        """The neighbours of each term; with `patterns`, only those that differ by one of these edits."""
        self._file_waiting()
        answers: list[list[str]] = [[] for _ in terms]
        for first, part in PackedTerms.of(terms).parts(_SLOTS_AT_ONCE):
            probes = _Probes.around(part, patterns, self._filed)
            for segment in self._segments:
                for query, found in segment.at_distance(1, terms[first : first + len(part)], probes, patterns):
                    answers[first + query] += found
        return answers

    def _unfiled(self, terms: list[str]) -> list[str]:
        if not self._segments:
            return terms
        new = [True] * len(terms)
        for first, part in PackedTerms.of(terms).parts(_SLOTS_AT_ONCE):
            anywhere = np.full(len(part), _ANY_CHARACTER)
            probes = _Probes.of(EditHashes(part).whole, np.arange(len(part)), anywhere, self._filed)
            for segment in self._segments:
                for query, _ in segment.at_distance(0, terms[first : first + len(part)], probes):
                    new[first + query] = False
        return list(compress(terms, new))

    def _file_waiting(self) -> None:
        if not self._waiting:
            return
        terms, self._waiting = list(self._waiting), {}
        terms = self._unfiled(terms)
        if not terms:
            return
        segment = _Segment.of(PackedTerms.of(terms))
        self._add_to_filter(segment)
        while self._segments and len(self._segments[-1].terms) < min(
            _LARGE_SEGMENT, max(_SMALL_SEGMENT, _SEGMENT_RATIO * len(segment.terms))
        ):
            segment = self._segments.pop().followed_by(segment)
        self._segments.append(segment)

    def _add_to_filter(self, new: _Segment) -> None:
        segments = [*self._segments, new]
        bits = _FILTER_BITS_PER_KEY * sum(len(segment.entries) for segment in segments)
        if bits > 8 * len(self._filed.bits):
            self._filed = HashFilter.with_room(bits)
        else:
            segments = [new]
        for segment in segments:
            for start in range(0, len(segment.entries), _SLOTS_AT_ONCE):
                self._filed.add(segment.entries[start : start + _SLOTS_AT_ONCE] & _KEY)
