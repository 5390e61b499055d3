"""Extracts terms from running text: noun compounds and content words, each with the words around it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from nvcore.mining.contexts import ContextCounts, Sightings
from nvcore.mining.vocabulary import MAX_TERM_LENGTH
from nvcore.parallel import map_in_order
from nvcore.text.sudachi import Analyzer, Morpheme

WINDOW = 2  # tokens on either side

_CHARACTERS_AT_ONCE = 100_000
_CONTENT_WORDS = frozenset({"動詞", "形容詞", "形状詞", "副詞"})
_JOINERS = frozenset("・･")


def count_contexts(lines: Iterable[str], user_dictionary: Path | None, jobs: int) -> ContextCounts:
    counts = ContextCounts()
    for _, sightings in map_in_order(partial(_Reader, user_dictionary), _stretches(lines), jobs):
        counts.add(sightings)
    return counts


def term_spans(morphemes: Sequence[Morpheme]) -> Iterator[tuple[int, int]]:
    """The first token of each term and the one after its last."""
    start = end = None
    for at, morpheme in enumerate(morphemes):
        kind, subkind = morpheme.pos[:2]
        if kind == "名詞" or (start is not None and kind == "接尾辞" and subkind in ("名詞的", "形状詞的")):
            start, end = at if start is None else start, at + 1
        elif kind == "接頭辞":
            start = at if start is None else start
        elif not (morpheme.surface in _JOINERS and end == at):
            if start is not None and end is not None:
                yield start, end
            start = end = None
            if kind in _CONTENT_WORDS:
                yield at, at + 1
    if start is not None and end is not None:
        yield start, end


class _Reader:
    def __init__(self, user_dictionary: Path | None) -> None:
        self._analyzer = Analyzer(user_dictionary)

    def __call__(self, lines: list[str]) -> Sightings:
        terms: dict[str, int] = {}
        contexts: dict[str, int] = {}
        met: list[int] = []
        together: list[int] = []
        for line in lines:
            morphemes = self._analyzer.analyze(line)
            tokens = [morpheme.surface for morpheme in morphemes]
            numbers = [contexts.setdefault(token, len(contexts)) for token in tokens]
            for start, end in term_spans(morphemes):
                term = "".join(tokens[start:end])
                if 1 < len(term) <= MAX_TERM_LENGTH:  # a single character is one edit from every other
                    met.append(terms.setdefault(term, len(terms)))
                    for context in numbers[max(0, start - WINDOW) : start] + numbers[end : end + WINDOW]:
                        together += met[-1], context
        counts = np.bincount(np.array(met, np.int64))
        return Sightings(list(terms), counts, list(contexts), np.array(together, np.int64).reshape(-1, 2))


def _stretches(lines: Iterable[str]) -> Iterator[list[str]]:
    stretch: list[str] = []
    characters = 0
    for line in lines:
        stretch.append(line)
        characters += len(line) + 1
        if characters >= _CHARACTERS_AT_ONCE:
            yield stretch
            stretch, characters = [], 0
    yield stretch
