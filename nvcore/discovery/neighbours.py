"""Finds the learned and built-in terms one likely edit away from a new term."""

from collections.abc import Sequence
from itertools import filterfalse

from nvcore.index.neighbours import NeighbourIndex
from nvcore.index.packed import EditPatterns
from nvcore.lexicon.state import Lexicon
from nvcore.pairs.judge import Judge
from nvcore.text.scripts import is_japanese


def can_have_neighbours(term: str) -> bool:
    return len(term) > 1 and not term.isascii() and (bool(is_japanese(term[-2:])) or bool(is_japanese(term[:2])))


class Neighbours:
    def __init__(self, judge: Judge) -> None:
        self._patterns = EditPatterns(judge.model.patterns)
        self._dictionary = judge.speller.dictionary
        self._learned = NeighbourIndex()
        self._ahead: set[str] = set()  # indexed while they were judged, so not again once they are accepted
        self._generation = self._followed = 0

    def follow(self, lexicon: Lexicon) -> None:
        """Index the terms that the lexicon has gained, or all of them if it has forgotten some."""
        if self._generation != lexicon.forgettings:
            self._learned, self._ahead, self._followed = NeighbourIndex(), set(), 0
        newest = lexicon.newest(len(lexicon) - self._followed)
        self._learned.add(filter(can_have_neighbours, filterfalse(self._ahead.__contains__, newest)))
        self._ahead.clear()
        self._generation, self._followed = lexicon.forgettings, len(lexicon)

    def learned(self, terms: Sequence[str], remember: bool) -> list[list[str]]:
        """Neighbours in the lexicon and among these terms. Some may not have been accepted into it."""
        if remember:
            self._learned.add(terms)
            self._ahead.update(terms)
            return self._learned.neighbours_of(terms, self._patterns)
        among = NeighbourIndex(terms).neighbours_of(terms, self._patterns)
        return [a + b for a, b in zip(self._learned.neighbours_of(terms, self._patterns), among, strict=True)]

    def builtin(self, terms: Sequence[str]) -> list[list[str]]:
        return self._dictionary.index.neighbours_of(terms, self._patterns) if terms else []
