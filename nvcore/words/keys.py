"""The words of documents, with their keys: Sudachi's reading, corrected by the sentence, the lexicon and rules."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from nvcore.dictionary.tables import variant_kanji
from nvcore.engine import Engine
from nvcore.lookup.joining import Span
from nvcore.lookup.table import Certainty
from nvcore.normalized import Word
from nvcore.numbers.quantities import has_kanji_numeral
from nvcore.rewriting import Batch, Documents, Proposals, weigh
from nvcore.text.folding import fold
from nvcore.text.protected import END
from nvcore.text.scripts import has_kanji
from nvcore.words.neighbours import fit_to_neighbours
from nvcore.words.source import cleared, hindrances, in_source, pieces_of
from nvcore.words.units import NOTHING, Unit, Units, units_with

Scan = Callable[[Documents], Batch]

_LONGEST_KEYWORD = 16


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
        units = [NOTHING, NOTHING]
        for analysis, _ in read:
            units += analysis.units
            units += NOTHING, NOTHING
        spellings = self._spellings(batch, units)
        if self._engine.lexicon.key_links:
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

    def _rules(self) -> "_Rules":
        published, ruled = self._engine.published, self._ruled
        if not ruled or ruled[0] is not published.answers.rulebook:
            self._ruled = ruled = published.answers.rulebook, _Rules(self._engine, self._units)
        return ruled[1]

    def _read(self, tokens: Sequence[str], rules: "_Rules") -> tuple[Analysis, list[Span] | None]:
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
            elif certainty == Certainty.USUAL and end - start == 1 and unit.pos[2] == "人名" and has_kanji(spelling):
                doubtful[start] = False  # Mr 入江 is no 入り江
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

    def _linked(self, batch: Batch, spellings: dict[Span, str], rules: "_Rules") -> dict[Span, str]:
        """What the classifier joined, but not surely enough for the text. A rule outranks it."""
        links, offers = self._engine.lexicon.key_links, batch.table.offers
        rows = [row for row in set(batch.ids.tolist()) if offers[row].folded in links]
        places = np.isin(batch.ids, rows).nonzero()[0].tolist() if rows else []
        in_runs = {at for run in batch.runs for at in range(*run)} if places else set()
        candidates = {(at, at + 1): batch.tokens[at] for at in places if at not in in_runs} | spellings
        return {
            span: self._engine.published.canonical(links[word])
            for span, word in zip(candidates, map(fold, candidates.values()), strict=True)
            if word in links and word not in rules.named
        }


class _Rules:
    """What the rules say of keys, beyond the spellings that they give the text."""

    def __init__(self, engine: Engine, units: Units) -> None:
        rules, canonical = list(engine.lexicon.rules.values()), engine.published.canonical
        self.named = {word for rule in rules for word in rule.words}
        characters = set("".join(self.named))
        self.old_kanji = {old: new for old, new in variant_kanji().items() if chr(old) not in characters}
        self.hinders = hindrances(self.old_kanji).search
        self.apart: set[str] = set()  # spellings that are their own key
        self.merged: dict[str, str] = {}

        def keys(word: str) -> list[str]:
            return [word] if word in self.apart else [each.key for each in units.alone(word, word).words]

        for first, last in (map(canonical, rule.words) for rule in rules if rule.kind == "apart"):
            if keys(first) == keys(last):
                self.apart.add(last if keys(first) == [first] else first)
        parted = {key for rule in rules if rule.kind == "apart" for word in rule.words for key in keys(word)}
        chosen = {word for rule in rules if rule.kind in ("canonical", "style") for word in rule.words}
        named = [word for rule in rules if rule.kind in ("merge", "canonical", "style") for word in rule.words]
        for word, answer in zip(named, map(canonical, named), strict=True):
            own, other = keys(word), keys(answer)
            if len(own) == len(other) == 1:
                key = fold(answer).lower() if answer in chosen and other[0] not in parted else other[0]
                self.merged |= dict.fromkeys({*own, *other} - parted - {key}, key)

    def part(self, tokens: list[str], spellings: dict[Span, str], units: list[Unit]) -> None:
        spans = {(at, at + 1): token for at, token in enumerate(tokens) if units[at].words} | spellings
        for (start, end), spelling in spans.items():
            unit = units[start]
            key = next((each for each in (fold(spelling), unit.lemma) if each in self.apart), None)
            if key and unit.words and (key != unit.lemma or unit.pos[4] != "*" or key == fold(spelling)):
                units[start] = Unit((Word(0, len("".join(tokens[start:end])), key, unit.words[-1].pos),))

    def merge(self, words: list[Word]) -> list[Word]:
        return [Word(each.start, each.end, self.merged.get(each.key, each.key), each.pos) for each in words]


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
