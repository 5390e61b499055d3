"""Rewrites every term by every pattern, and keeps the results that are terms too.

Only hashes are rewritten, and each pattern runs one way, so the work grows with the characters of the vocabulary
and not with the pairs of terms that happen to be one edit apart.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from nvcore.index.packed import EditHashes, Indices, PackedTerms, Pieces, spread
from nvcore.mining.patterns import Pattern
from nvcore.mining.vocabulary import SLOTS_AT_ONCE, Vocabulary

_CODE_POINTS = 0x110000
_SAMPLE_SLOTS = 1 << 20


@dataclass(frozen=True)
class Candidates:
    """The pairs found from one stretch of the vocabulary. In a pair, the term listed earlier comes first."""

    rows_searched: int
    numbers: Indices  # one row a pair
    words: list[tuple[str, str]]
    patterns: list[Pattern]


def find_candidates(vocabulary: Vocabulary, patterns: Collection[Pattern]) -> Iterator[Candidates]:
    """Each pair of terms that differ by one use of one pattern, once."""
    rewriter = _Rewriter(patterns, vocabulary.terms)
    for first, part in vocabulary.terms.parts(SLOTS_AT_ONCE):
        edits = EditHashes(part)
        slots, rules = rewriter.matches(edits)
        hits, targets = vocabulary.find(edits.rewritten(slots, rewriter.old[rules], rewriter.new[rules]))
        slots, rules = slots[hits], rules[hits]
        sources = edits.owners[slots] + first
        found: dict[tuple[int, int], tuple[tuple[str, str], Pattern]] = {}
        for source, target, word, other, position, rule in zip(
            sources.tolist(),
            targets.tolist(),
            vocabulary.terms.strings(sources),
            vocabulary.terms.strings(targets),
            edits.positions[slots].tolist(),
            rules.tolist(),
            strict=True,
        ):
            old, new, pattern = rewriter.rules[rule]
            spelt_out = word.startswith(old, position) and word[:position] + new + word[position + len(old) :] == other
            if spelt_out and vocabulary.is_first[source]:
                words = (word, other) if source < target else (other, word)
                found.setdefault((min(source, target), max(source, target)), (words, pattern))
        yield Candidates(
            len(part),
            np.array(list(found), np.int64).reshape(-1, 2),
            [words for words, _ in found.values()],
            [pattern for _, pattern in found.values()],
        )


class _Rewriter:
    """The patterns as rules from their longer or else rarer side, in a table by their first character."""

    def __init__(self, patterns: Collection[Pattern], terms: PackedTerms) -> None:
        frequencies = np.bincount(terms.codes[:_SAMPLE_SLOTS], minlength=_CODE_POINTS)

        def directed(pattern: Pattern) -> tuple[str, str, Pattern]:
            old, new = pattern
            if len(old) == len(new) and frequencies[ord(new[0])] < frequencies[ord(old[0])]:
                old, new = new, old
            return old, new, pattern

        self.rules = sorted(map(directed, patterns))
        self.old = Pieces.of([old for old, _, _ in self.rules])
        self.new = Pieces.of([new for _, new, _ in self.rules])
        initials = np.array([ord(old[0]) for old, _, _ in self.rules], np.int64)
        self._counts = np.bincount(initials, minlength=_CODE_POINTS)
        self._firsts = self._counts.cumsum() - self._counts

    def matches(self, edits: EditHashes) -> tuple[Indices, Indices]:
        """The slots at which the old side of a rule begins, and the numbers of those rules."""
        counts = self._counts[edits.codes] * edits.is_character
        slots = np.arange(len(counts)).repeat(counts)
        rules = spread(self._firsts[edits.codes], counts)
        whole = edits.begins(slots, self.old[rules]).nonzero()[0]
        return slots[whole], rules[whole]
