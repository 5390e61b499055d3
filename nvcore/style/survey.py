"""Finds each word of some text with the spellings that it has there. It teaches the lexicon nothing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from nvcore.dictionary.inflection import lemma_of
from nvcore.engine import Engine
from nvcore.lexicon.store import MemoryStore
from nvcore.lookup.joining import every_number
from nvcore.normalized import Normalized, Phrase
from nvcore.rewriting import Batch
from nvcore.session import Session


class Place(NamedTuple):
    line: int  # from 0, among all the lines
    column: int  # from 1, in characters


class Word(NamedTuple):
    canonical: str
    spellings: dict[str, list[Place]]  # the commonest first; a verb's forms count under its dictionary form
    is_ruled: bool  # whether a rule, such as one of a house style, chose `canonical`

    @property
    def is_faulty(self) -> bool:
        return len(self.spellings) > 1 or self.is_ruled


class Survey:
    """`engine` is a copy that has learned the text."""

    def __init__(self, engine: Engine, lines: Sequence[str]) -> None:
        self.engine = Engine(engine.settings, engine.lexicon.copy(), engine.judge)
        self.store = MemoryStore(self.engine.lexicon)
        self._documents = [self.engine.tokenize(line)[0] for line in lines]
        self._lemma = lru_cache(maxsize=1 << 16)(self._find_lemma)
        Session(self.engine, self.store).learn_all(self._documents)

    def words(self) -> list[Word]:
        """Those of which some spelling is rewritten, in the order of the text."""
        found = list(self._sightings())
        varied = {canonical for _, spelling, canonical, _ in found if spelling != canonical}
        places: dict[str, dict[str, list[Place]]] = defaultdict(lambda: defaultdict(list))
        ruled = set()
        for place, spelling, canonical, is_ruled in found:
            if canonical in varied:
                places[canonical][spelling].append(place)
                ruled.update([canonical] if is_ruled else [])
        return [
            Word(canonical, dict(sorted(spellings.items(), key=lambda item: -len(item[1]))), canonical in ruled)
            for canonical, spellings in places.items()
        ]

    def _sightings(self) -> Iterator[tuple[Place, str, str, bool]]:
        answers = self.engine.published.answers
        for line, tokens in enumerate(self._documents):
            columns = list(accumulate(map(len, tokens), initial=1))
            [result] = self.engine.answer([tokens])
            for span in _spans(tokens, result, self.engine.scan([tokens])):
                written = "".join(tokens[span.start : span.end])
                if any(map(str.isalnum, written)):
                    is_ruled = written != span.canonical and (
                        answers.is_ruled(written) or written in answers.rulebook.in_sentence
                    )
                    yield Place(line, columns[span.start]), *self._lemma(written, span.canonical), is_ruled

    def _find_lemma(self, written: str, canonical: str) -> tuple[str, str]:
        speller = self.engine.judge.speller
        if speller.is_noun(canonical):
            return written, canonical
        own, theirs = (lemma_of(word, speller.analyzer, speller.dictionary) for word in (written, canonical))
        is_pair = (own == theirs) == (written == canonical) and (own == written) == (theirs == canonical)
        return (own, theirs) if is_pair else (written, canonical)


def _spans(tokens: list[str], result: Normalized, batch: Batch) -> Iterator[Phrase]:
    """Each token, and each run that is rewritten whole or not at all. The rest of a run's story its tokens tell."""
    in_phrases = {at for phrase in result.phrases for at in range(phrase.start, phrase.end)}
    yield from result.phrases
    runs = every_number(batch.roles) + batch.words
    for start, end in ((start - batch.starts[0], end - batch.starts[0]) for start, end in runs):
        if end - start > 1 and start not in in_phrases and result.normalized[start:end] == tokens[start:end]:
            yield Phrase(start, end, "".join(tokens[start:end]))
    yield from (Phrase(at, at + 1, word) for at, word in enumerate(result.normalized) if at not in in_phrases)
