"""The words of documents, each with its key: Sudachi's reading, corrected by the sentence, the lexicon and the rules."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, compress, count, pairwise
from operator import attrgetter

import numpy as np

from nvcore.dictionary.tables import variant_kanji
from nvcore.engine import Engine
from nvcore.lookup.joining import Span
from nvcore.lookup.table import Certainty
from nvcore.normalized import Word
from nvcore.rewriting import THRESHOLDS, Batch, Documents, margins
from nvcore.text.folding import fold
from nvcore.text.scripts import has_kanji
from nvcore.words.units import Unit, Units, units_with

Scan = Callable[[Documents], Batch]

_NOTHING = Unit(())
_LONGEST_KEYWORD = 16
# Characters that keep Sudachi from finding a word: invisible ones, selectors, loose voicing marks and radicals.
_HINDRANCES = "\u00ad\u200b\u2060\ufeff\ufe00-\ufe0f\U000e0100-\U000e01ef\u3099-\u309c\u2e80-\u2fdf"
_CLUSTER = re.compile(f".[{_HINDRANCES}]*", re.DOTALL)
_is_unseen = re.compile("[\u00ad\u200b\u2060\ufeff\ufe00-\ufe0f]").fullmatch
_SIGNED = re.compile(r"[A-Za-z](?:#|\+\+)(?![A-Za-z#+])")  # C# and C++
_leans = attrgetter("leans")


class Analysis(list[str]):
    """A text's tokens, which remember how Sudachi read them."""

    __slots__ = ("units",)
    units: list[Unit]


class Keyer:
    """Answers at the lexicon's current version. Threads may share it."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._ruled: tuple[object, _Rules] | None = None

    @cached_property
    def _units(self) -> Units:
        return units_with(self._engine.settings.user_dictionary)

    def tokenize(self, text: str) -> Analysis:
        """The engine's tokens. `words` need not read these again."""
        tokens, units = self._units.read(text)
        analysis = Analysis(tokens)
        analysis.units = units
        return analysis

    def words(self, documents: Documents, scan: Scan | None = None) -> list[list[Word]]:
        """An empty token marks a place that no word crosses."""
        rules = self._rules()
        read = [self._read(tokens, rules) for tokens in documents]
        batch = (scan or self._engine.scan)([analysis for analysis, _ in read])
        units = [_NOTHING, _NOTHING]
        for analysis, _ in read:
            units += analysis.units
            units += _NOTHING, _NOTHING
        spellings = self._respell(batch, units)
        self._fit_to_neighbours(batch.tokens, units)
        if rules.apart:
            rules.part(batch.tokens, spellings, units)
        found = []
        for (analysis, places), (first, last) in zip(read, pairwise(batch.starts), strict=True):
            starts = accumulate(map(len, analysis), initial=0)
            words = [
                Word(start + word.start, start + word.end, word.key, word.pos)
                for start, unit in zip(starts, units[first : last - 2], strict=False)
                for word in unit.words
            ]
            if places:
                words = [_in_source(word, places) for word in words]
            found.append(rules.merge(words) if rules.merged else words)
        return found

    def _rules(self) -> "_Rules":
        published, ruled = self._engine.published, self._ruled
        if not ruled or ruled[0] is not published.answers.rulebook:
            self._ruled = ruled = published.answers.rulebook, _Rules(self._engine, self._units)
        return ruled[1]

    def _read(self, tokens: Sequence[str], rules: "_Rules") -> tuple[Analysis, list[Span] | None]:
        """Sudachi's tokens, and where each of their characters stands in the source, unless that is the same place."""
        text, places = "".join(tokens), None
        if not isinstance(tokens, Analysis):
            pieces = list(_pieces(tokens))
            if len(pieces) > 1 or rules.hinders(text):
                text, places = _cleared(pieces, rules.old_kanji)
            tokens = self.tokenize(text)
        elif rules.hinders(text):
            text, places = _cleared([text], rules.old_kanji)
            tokens = self.tokenize(text)
        if len(text) <= _LONGEST_KEYWORD and (unit := self._units.keyword(text)):
            tokens = Analysis([text])
            tokens.units = [unit]
        return tokens, places

    def _respell(self, batch: Batch, units: list[Unit]) -> dict[Span, str]:
        """Takes each spelling that the text would take, also where the text holds back, and each likely guess."""
        tokens, table, proposals = batch.tokens, batch.table, batch.proposals()
        numbers, terms, offers, respelled = set(batch.numbers), table.terms, table.offers, self._units.respelled
        chosen = {(start, end): "".join(tokens[start:end]) for start, end in batch.words}
        doubtful: list[tuple[int, Span, str, Certainty]] = []
        for at, (start, end), term, target in zip(count(), *(column.tolist() for column in proposals), strict=False):
            certainty, spelling = offers[term].certainty, terms[target]
            if certainty >= Certainty.RULED:
                if certainty == Certainty.RULED or batch.knowledge.confirms_rule(tokens, start):
                    chosen[start, end] = spelling
            elif (start, end) in numbers:
                continue
            elif certainty >= Certainty.USUAL:
                chosen[start, end] = spelling
            elif has_kanji(spelling) or not has_kanji(terms[term]):  # kana say no more than the kanji did
                if end - start > 1 or respelled(units[start], tokens[start], spelling).words != units[start].words:
                    doubtful.append((at, (start, end), spelling, certainty))
        if doubtful:
            asked = proposals.among(np.isin(np.arange(len(proposals.terms)), [each[0] for each in doubtful]))
            odds = margins(batch, asked, batch.ids) + [_log_odds(THRESHOLDS[each[3]]) for each in doubtful]
            for at in odds.argsort(kind="stable").tolist():  # of two for one word, the better is written last
                if odds[at] > 0:
                    chosen[doubtful[at][1]] = doubtful[at][2]
        for (start, end), spelling in chosen.items():
            if end - start == 1:
                units[start] = respelled(units[start], tokens[start], spelling)
            else:
                whole = self._units.alone(spelling, "".join(tokens[start:end]))
                units[start:end] = whole, *[_NOTHING] * (end - start - 1)
        return chosen

    def _fit_to_neighbours(self, tokens: list[str], units: list[Unit]) -> None:
        for at in compress(count(), map(_leans, units)):
            if units[at].pos[0] == "動詞":
                units[at] = self._units.between(units[at - 1], units[at], units[at + 1], tokens[at])
            elif name := _SIGNED.match(fold("".join(tokens[at - 1 : at + 3])[:5])):
                units[at - 1] = Unit((Word(0, name.end(), name[0].lower(), "NOUN"),))


class _Rules:
    """What the rules say of keys, beyond the spellings that they give the text."""

    def __init__(self, engine: Engine, units: Units) -> None:
        rules, canonical = list(engine.lexicon.rules.values()), engine.published.canonical
        named = {character for rule in rules for word in rule.words for character in word}
        self.old_kanji = {old: new for old, new in variant_kanji().items() if chr(old) not in named}
        self.hinders = re.compile(f"[{_HINDRANCES}{''.join(map(chr, self.old_kanji))}]").search
        self.apart: set[str] = set()  # spellings that are their own key
        self.merged: dict[str, str] = {}

        def keys(word: str) -> list[str]:
            return [word] if word in self.apart else [each.key for each in units.alone(word, word).words]

        for first, last in (map(canonical, rule.words) for rule in rules if rule.kind == "apart"):
            if keys(first) == keys(last):
                self.apart.add(last if keys(first) == [first] else first)
        parted = {key for rule in rules if rule.kind == "apart" for word in rule.words for key in keys(word)}
        for word in (word for rule in rules if rule.kind == "merge" for word in rule.words):
            own, other = keys(word), keys(canonical(word))
            if len(own) == len(other) == 1 and own != other and own[0] not in parted:
                self.merged[own[0]] = other[0]

    def part(self, tokens: list[str], spellings: dict[Span, str], units: list[Unit]) -> None:
        spans = {(at, at + 1): token for at, token in enumerate(tokens) if units[at].words} | spellings
        for (start, end), spelling in spans.items():
            unit = units[start]
            key = next((each for each in (fold(spelling), unit.lemma) if each in self.apart), None)
            if key and unit.words and (key != unit.lemma or unit.pos[4] != "*" or key == fold(spelling)):
                units[start] = Unit((Word(0, len("".join(tokens[start:end])), key, unit.words[-1].pos),))

    def merge(self, words: list[Word]) -> list[Word]:
        merged = self.merged
        return [Word(each.start, each.end, merged[each.key], each.pos) if each.key in merged else each for each in words]


def _log_odds(chance: float) -> float:
    return math.log(chance / (1 - chance))


def _pieces(tokens: Sequence[str]) -> Iterator[str]:
    """The user's tokens joined, but not across a gap, nor where two Latin words meet."""
    start = 0
    for at, (before, after) in enumerate(pairwise(tokens), 1):
        if not after or (after[0] <= "z" and (pair := before[-1:] + after[0]).isascii() and pair.isalpha()):
            yield "".join(tokens[start:at])
            start = at
    yield "".join(tokens[start:])


def _cleared(pieces: list[str], old_kanji: dict[int, str]) -> tuple[str, list[Span]]:
    """The pieces as Sudachi reads them best, and the span of the source that each character stands for."""
    characters: list[str] = []
    places: list[Span] = []
    offset = 0
    for piece in filter(None, pieces):
        for cluster in _CLUSTER.finditer(piece):
            text = fold(cluster[0]) if len(cluster[0]) > 1 or cluster[0] < "\u3000" else cluster[0]
            text = "" if _is_unseen(text) else text.translate(old_kanji)
            characters.append(text)
            places += [(offset + cluster.start(), offset + cluster.end())] * len(text)
        offset += len(piece)
        characters.append(" ")
        places.append((offset, offset))
    return "".join(characters[:-1]), places


def _in_source(word: Word, places: list[Span]) -> Word:
    return Word(places[word.start][0], places[word.end - 1][1], word.key, word.pos)
