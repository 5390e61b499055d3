"""The words of documents, with their keys: Sudachi's reading, corrected by the sentence, the lexicon and rules."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Protocol

import numpy as np

from nvcore.answers import Answers
from nvcore.lookup.joining import Span
from nvcore.lookup.table import Certainty
from nvcore.normalized import Word
from nvcore.numbers.quantities import has_kanji_numeral
from nvcore.rewriting import Batch, Documents, Proposals, weigh
from nvcore.text.folding import fold
from nvcore.text.protected import END
from nvcore.text.scripts import has_kanji, to_hiragana
from nvcore.words.neighbours import fit_to_neighbours
from nvcore.words.rules import KeyRules, rules_of
from nvcore.words.source import cleared, in_source, pieces_of
from nvcore.words.units import NOTHING, Unit, Units, units_with

Scan = Callable[[Documents], Batch]

_LONGEST_KEYWORD = 16


class Analysis(list[str]):
    """A text's tokens, which remember how Sudachi read them."""

    __slots__ = ("units",)
    units: list[Unit]


class _Published(Protocol):
    @property
    def answers(self) -> Answers: ...

    @property
    def canonical(self) -> Callable[[str], str]: ...


class Source(Protocol):
    """An engine, or a draft of its next version."""

    @property
    def published(self) -> _Published: ...

    @property
    def key_links(self) -> Mapping[str, str]: ...

    def scan(self, documents: Documents) -> Batch: ...


class Keyer:
    """Answers at the lexicon's current version. Threads may share it."""

    def __init__(self, source: Source) -> None:
        self._source = source

    @cached_property
    def _units(self) -> Units:
        return units_with(self._source.published.answers.judge.speller.analyzer)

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
        batch = (scan or self._source.scan)([analysis for analysis, _ in read])
        units = [NOTHING, NOTHING]
        for analysis, _ in read:
            units += analysis.units
            units += NOTHING, NOTHING
        spellings = self._spellings(batch, units)
        if self._source.key_links:
            spellings |= self._linked(batch, spellings, rules)
        for (start, end), spelling in spellings.items():
            if end - start == 1:
                units[start] = self._units.respelled(units[start], batch.tokens[start], spelling)
            else:
                whole = self._units.alone(spelling, "".join(batch.tokens[start:end]))
                units[start:end] = whole, *[NOTHING] * (end - start - 1)
        fit_to_neighbours(batch.tokens, units, self._units)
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
                words = [in_source(word, places) for word in words]
            found.append(rules.merge(words) if rules.merged else words)
        return found

    def ruled_otherwise(self, other: "Keyer") -> list[str]:
        """Spellings whose keys may differ between the two, because their rules do."""
        answers = self._source.published.answers
        spellings = self._rules().differences(other._rules())
        spellings += answers.rulebook.differences(other._source.published.answers.rulebook)
        for unit in [self._units.alone(word, word) for word in spellings]:
            spellings += filter(None, (unit.headword, unit.reading, to_hiragana(unit.reading)))
        dictionary = answers.judge.speller.dictionary
        entries = {word: dictionary.entry(word) for word in map(dictionary.canonical, spellings)}
        return spellings + [each for word, entry in entries.items() if entry for each in (word, *entry.variants)]

    def _rules(self) -> KeyRules:
        return rules_of(self._source.published.answers, self._units)

    def _read(self, tokens: Sequence[str], rules: KeyRules) -> tuple[Analysis, list[Span] | None]:
        """Sudachi's tokens, and where each of their characters stands in the source, unless that is the same place."""
        text, places = "".join(tokens), None
        pieces = [text] if isinstance(tokens, Analysis) else list(pieces_of(tokens))
        if len(pieces) > 1 or rules.hinders(text):
            text, places = cleared(pieces, rules.old_kanji)
        if places is not None or not isinstance(tokens, Analysis):
            tokens = self.tokenize(text)
        if len(text) <= _LONGEST_KEYWORD and (unit := self._units.keyword(text)):
            tokens = Analysis([text])
            tokens.units = [unit]
        return tokens, places

    def _spellings(self, batch: Batch, units: list[Unit]) -> dict[Span, str]:
        """Each spelling that the text would take, also where the text holds back, and each likely guess."""
        tokens, proposals, terms, offers = batch.tokens, batch.proposals(), batch.table.terms, batch.table.offers
        numbers, respelled = set(batch.numbers), self._units.respelled
        chosen = {(start, end): "".join(tokens[start:end]) for start, end in batch.words}
        doubtful: dict[int, bool] = {}  # by the first token: whether a likely guess is enough
        for (start, end), term, target in zip(*(column.tolist() for column in proposals), strict=True):
            certainty, spelling, unit = offers[term].certainty, terms[target], units[start]
            if certainty >= Certainty.RULED:
                if certainty == Certainty.RULED or batch.knowledge.confirms_rule(tokens, start):
                    chosen[start, end] = spelling
            elif certainty == Certainty.NUMBER or (start, end) in numbers:
                if not has_kanji_numeral(terms[term]):
                    continue
                if certainty != Certainty.NUMBER:
                    chosen[start, end] = spelling
                    continue
                if tokens[start - 1] == tokens[end] == END and unit.pos[0] == "形状詞":
                    continue  # on its own 十分 is the word
                doubtful[start] = True
                if end - start > 1 and self._units.keyword(terms[term]):  # 十分 is a word, unless the model says 10分
                    chosen[start, end] = terms[term]
            elif certainty >= Certainty.USUAL:
                chosen[start, end] = spelling
            elif end - start > 1:
                doubtful[start] = True
            elif has_kanji(tokens[start]) and not has_kanji(spelling):
                continue  # kana say no more than the kanji did
            elif respelled(unit, tokens[start], spelling).words != unit.words:
                # A noun in kana is mostly the one that has no everyday kanji: ほこり is 埃 before it is 誇り.
                doubtful[start] = unit.pos[1] != "普通名詞" or unit.words[0].key == tokens[start]
        chosen |= _guesses(batch, proposals, doubtful) if doubtful else {}
        return chosen

    def _linked(self, batch: Batch, spellings: dict[Span, str], rules: KeyRules) -> dict[Span, str]:
        """What the classifier joined, but not surely enough for the text. A rule outranks it."""
        links, offers = self._source.key_links, batch.table.offers
        rows = [row for row in set(batch.ids.tolist()) if offers[row].folded in links]
        places = np.isin(batch.ids, rows).nonzero()[0].tolist() if rows else []
        in_runs = {at for run in batch.runs for at in range(*run)} if places else set()
        candidates = {(at, at + 1): batch.tokens[at] for at in places if at not in in_runs} | spellings
        return {
            span: self._source.published.canonical(links[word])
            for span, word in zip(candidates, map(fold, candidates.values()), strict=True)
            if word in links and word not in rules.named
        }


def _guesses(batch: Batch, proposals: Proposals, doubtful: dict[int, bool]) -> dict[Span, str]:
    """The context model's best spelling at each of these places, if it is likelier than not, or else sure."""
    is_asked = np.zeros(len(batch.tokens), bool)
    is_asked[list(doubtful)] = True
    asked = proposals.among(is_asked[proposals.spans[:, 0]])
    odds, needed = weigh(batch, asked, batch.ids)
    margin = odds - needed
    spans, targets = asked.spans.tolist(), asked.targets.tolist()
    return {
        (spans[at][0], spans[at][1]): batch.table.terms[targets[at]]
        for at in odds.argsort(kind="stable").tolist()  # of two for one word, the better is written last
        if (odds if doubtful[spans[at][0]] else margin)[at] > 0
    }
