"""Finds each word of some text with the spellings that it has there. It teaches the lexicon nothing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from nvcore.dictionary.inflection import lemma_of
from nvcore.engine import Engine
from nvcore.lexicon.store import MemoryStore
from nvcore.lookup.joining import every_number
from nvcore.normalized import Normalized, Phrase
from nvcore.rewriting import Batch, rewrite
from nvcore.session import Session

_LINES_AT_ONCE = 1000
_REACH = 12  # characters on either side, from which Sudachi tells a verb

_has_katakana = re.compile("[ァ-ヺ]").search
_latin_or_not = re.compile("[A-Za-z]+|[^A-Za-z]+").findall


class Place(NamedTuple):
    line: int  # from 0, among all the lines
    start: int  # from 0, in characters
    written: str
    normalized: str

    @property
    def end(self) -> int:
        return self.start + len(self.written)


class Word(NamedTuple):
    canonical: str
    spellings: dict[str, list[Place]]  # the commonest first; a verb's forms count under its dictionary form
    is_ruled: bool  # whether a rule, such as one of a house style, chose `canonical`

    @property
    def is_faulty(self) -> bool:
        return len(self.spellings) > 1 or self.is_ruled

    @property
    def wanted(self) -> str:
        return self.canonical if self.is_ruled else next(iter(self.spellings))

    def forms(self) -> set[str]:
        written = (place.written for places in self.spellings.values() for place in places)
        return {self.canonical, *self.spellings, *written}

    def as_written(self, spelling: str) -> str:
        """The spelling or, where the text lacks a verb's dictionary form, its commonest form there."""
        forms = Counter(place.written for place in self.spellings.get(spelling, ()))
        return forms.most_common(1)[0][0] if forms and spelling not in forms else spelling


class Survey:
    """`engine` is a copy that has learned the text. With `by_parts`, a compound of loanwords counts as its parts."""

    def __init__(self, engine: Engine, lines: Sequence[str], by_parts: bool = False) -> None:
        self.engine = Engine(engine.settings, engine.lexicon.copy(), engine.judge)
        self.store = MemoryStore(self.engine.lexicon)
        self.lines, self._by_parts = lines, by_parts
        self._documents = list(map(self.engine.split, lines))
        self._lemmas = lru_cache(maxsize=1 << 16)(self._find_lemmas)
        self._pieces = lru_cache(maxsize=1 << 16)(self._find_pieces)
        Session(self.engine, self.store).learn_all(self._documents)

    def words(self) -> list[Word]:
        """Those of which some spelling is rewritten, in the order of the text. A tie goes to the canonical form."""
        found, answers = list(self._places()), self.engine.published.answers
        rewritten = [place for place in found if place.written != place.normalized]
        varied = {self._word_at(place)[1] for place in rewritten}
        ruled = {
            self._word_at(place)[1]
            for place in rewritten
            if answers.is_ruled(place.written) or place.written in answers.rulebook.in_sentence
        }
        places: dict[str, dict[str, list[Place]]] = defaultdict(lambda: defaultdict(list))
        for place in found:
            if not varied.isdisjoint((place.normalized, self._lemmas(place.written, place.normalized)[1])):
                spelling, canonical = self._word_at(place)
                places[canonical][spelling].append(place)
        return [
            Word(word, dict(sorted(each.items(), key=lambda item: (-len(item[1]), item[0] != word))), word in ruled)
            for word, each in places.items()
            if word in varied
        ]

    def _places(self) -> Iterator[Place]:
        """What is protected is no evidence: a URL or a title is spelled as it has to be."""
        for first in range(0, len(self._documents), _LINES_AT_ONCE):
            documents = self._documents[first : first + _LINES_AT_ONCE]
            batch = self.engine.scan(documents)
            results, holds, runs = rewrite(batch, 0).documents(), batch.holds().tolist(), _runs(batch)
            for at, (tokens, result) in enumerate(zip(documents, results, strict=True)):
                starts = list(accumulate(map(len, tokens), initial=0))
                for span in _spans(tokens, result, runs[at]):
                    written = "".join(tokens[span.start : span.end])
                    is_held = holds[batch.starts[at] + span.start] and written == span.canonical
                    is_word = any(map(str.isalnum, span.canonical)) and not self._is_command(written, span.canonical)
                    if is_word and not is_held:
                        for offset, own, form in self._pieces(written, span.canonical):
                            yield Place(first + at, starts[span.start] + offset, own, form)

    def _find_pieces(self, written: str, normalized: str) -> list[tuple[int, str, str]]:
        """The parts, if they explain the compound's spelling: Webサーバ holds サーバ."""
        whole = [(0, written, normalized)]
        parts = self.engine.judge.speller.analyzer.parts(written) if self._by_parts and _has_katakana(written) else []
        parts = [piece for part in parts for piece in _latin_or_not(part)]
        forms = list(map(self.engine.published.canonical, parts))
        if len(parts) < 2 or "".join(forms) != normalized:
            return whole
        pieces = list(zip(accumulate(map(len, parts), initial=0), parts, forms, strict=False))
        return pieces + whole * (written == normalized)

    def _is_command(self, written: str, normalized: str) -> bool:
        """In a manual, debian and perl name a folder and a program more often than they misspell Debian and Perl."""
        is_lower = written != normalized and written == normalized.lower()
        return is_lower and not self.engine.published.answers.is_ruled(written)

    def _word_at(self, place: Place) -> tuple[str, str]:
        """Its spelling and its canonical form. ため is a form of ためる only where its sentence says so."""
        forms = place.written, place.normalized
        if (lemmas := self._lemmas(*forms)) == forms:
            return forms
        line = self.lines[place.line]
        before, after = line[max(place.start - _REACH, 0) : place.start], line[place.end : place.end + _REACH]
        morpheme = self.engine.judge.speller.analyzer.in_context(before, place.written, after)
        return lemmas if morpheme and morpheme.pos[0] in ("動詞", "形容詞") else forms

    def _find_lemmas(self, written: str, canonical: str) -> tuple[str, str]:
        speller = self.engine.judge.speller
        own, theirs = (lemma_of(word, speller.analyzer, speller.dictionary) for word in (written, canonical))
        is_pair = (own == theirs) == (written == canonical) and (own == written) == (theirs == canonical)
        return (own, theirs) if is_pair else (written, canonical)


def _runs(batch: Batch) -> dict[int, list[tuple[int, int]]]:
    """By document, and counted from its start."""
    runs = defaultdict(list)
    for start, end in every_number(batch.roles) + batch.words:
        first = batch.starts[number := batch.document_at(start)]
        runs[number].append((start - first, end - first))
    return runs


def _spans(tokens: list[str], result: Normalized, runs: list[tuple[int, int]]) -> Iterator[Phrase]:
    """Each token, and each run that is rewritten whole or not at all. The rest of a run's story its tokens tell."""
    in_phrases = {at for phrase in result.phrases for at in range(phrase.start, phrase.end)}
    yield from result.phrases
    for start, end in runs:
        if end - start > 1 and start not in in_phrases and result.normalized[start:end] == tokens[start:end]:
            yield Phrase(start, end, "".join(tokens[start:end]))
    yield from (Phrase(at, at + 1, word) for at, word in enumerate(result.normalized) if at not in in_phrases)
