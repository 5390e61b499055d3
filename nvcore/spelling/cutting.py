"""Cuts a term into its words. The cut depends on the term alone, so that a term has one answer however it arrived."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, groupby

from nvcore.dictionary.builtin import Dictionary, Entry
from nvcore.text.scripts import KATAKANA_RUN, has_kanji, is_katakana, script
from nvcore.text.sudachi import Analyzer

_SHORTEST_SURE_KATAKANA = 3
_COMMON_LEVEL, _EVERYDAY_LEVEL = 25, 33
_LONG_KATAKANA = re.compile("[ァ-ヺー]{7,}")
_NEVER_FIRST = "ーッンァィゥェォャュョ"


class Cutter:
    def __init__(self, dictionary: Dictionary, analyzer: Analyzer) -> None:
        self._dictionary, self._analyzer = dictionary, analyzer
        self._boundaries = lru_cache(maxsize=1 << 10)(self._find_boundaries)

    def is_listed(self, word: str) -> bool:
        return self._dictionary.entry(word) is not None or self._analyzer.user_headword(word) is not None

    def is_someone(self, word: str) -> bool:
        """Whether it is nothing but a name, and mostly that of a person, a company or a work."""
        entry = self._dictionary.entry(word)
        return (
            bool(entry and entry.is_name and entry.names_someone) and self._analyzer.analyze(word)[0].pos[2] != "地名"
        )

    def is_brand(self, word: str) -> bool:
        """Whether it names a company, a product or a work. Unlike a foreign person, these choose their katakana."""
        return self.is_someone(word) and self._analyzer.analyze(word)[0].pos[2] == "一般"

    def may_be_someone(self, word: str) -> bool:
        """Whether it is mostly the name of a company or a work, or can be that of a person."""
        return self.is_someone(word) or any(entry.pos[2] == "人名" for entry in self._analyzer.lookup(word))

    def pieces(self, term: str) -> list[str]:
        """Sudachi's tokens, and within long unknown katakana the common words at their ends."""
        if term.isascii() or self.is_listed(term):
            return [term]
        tokens = self._analyzer.split(term)
        if has_kanji(term):  # a stretch of katakana is a term of its own, as it is in a sentence
            stretches = groupby(tokens, lambda token: bool(is_katakana(token)))
            return [word for is_one, each in stretches for word in (["".join(each)] if is_one else each)]
        return [word for token in tokens for word in self._loanwords(token)] if _LONG_KATAKANA.search(term) else tokens

    def is_cut_surely(self, pieces: list[str], at: int) -> bool:
        """A tokenizer that meets an unknown name cuts it into whatever it knows: メンバ/リン."""
        if not is_katakana(piece := pieces[at]):
            return True
        before, after = "".join(pieces[max(at - 1, 0) : at]), "".join(pieces[at + 1 : at + 2])
        crossing = {*self._dictionary.prefixes(piece + after[:-1])} - {self._dictionary.canonical(piece)}
        if any(self._is_common(word, len(piece) + 1) for word in crossing):
            return False  # バッファ/ローマン starts with バッファロー
        for neighbour, edge in ((before, before[-1:]), (after, after[:1])):
            if script(edge) in ("katakana", "long"):
                entry = self._dictionary.entry(neighbour)
                is_word = entry and not entry.is_name and len(neighbour) >= _SHORTEST_SURE_KATAKANA
                if not (is_word or (len(neighbour) > _SHORTEST_SURE_KATAKANA and self._may_join(piece, entry))):
                    return False
        return True

    def is_word_in(self, term: str, start: int, end: int) -> bool:
        """Whether that stretch is a word of the term, at any depth: サーバ in メールサーバ, not in サーバント."""
        return {start, end} <= self._boundaries(term)

    def _loanwords(self, token: str) -> list[str]:
        """Sudachi leaves unknown katakana whole, though a common word may end or begin it: ズンダリンガ/サーバ."""
        if _LONG_KATAKANA.fullmatch(token) and not self.is_listed(token):
            cuts = [cut for cut in range(4, len(token) - 2) if token[cut] not in _NEVER_FIRST]
            for cut in cuts:
                if self._is_everyday(token[cut:]):
                    return [*self._loanwords(token[:cut]), token[cut:]]
            for cut in reversed(cuts):
                if len(token) - cut > _SHORTEST_SURE_KATAKANA and self._is_everyday(token[:cut]):
                    return [token[:cut], *self._loanwords(token[cut:])]
        return [token]

    def _may_join(self, piece: str, neighbour: Entry | None) -> bool:
        """Beside an unknown loanword stands an everyday one, or another that is unknown."""
        return not neighbour and (self._is_everyday(piece) or not self.is_listed(piece))

    def _is_everyday(self, word: str) -> bool:
        entry = self._dictionary.entry(canonical := self._dictionary.canonical(word))
        return bool(entry and entry.level >= _EVERYDAY_LEVEL and not entry.is_name and len(canonical) > 3)

    def _is_common(self, word: str, shortest: int) -> bool:
        entry = self._dictionary.entry(word)
        return bool(entry and entry.level >= _COMMON_LEVEL and not entry.is_name and len(word) >= shortest)

    def _find_boundaries(self, term: str) -> set[int]:
        parts = [part for token in self._analyzer.split(term) for part in self._analyzer.parts(token)]
        boundaries = set(accumulate(map(len, parts), initial=0))
        for run in KATAKANA_RUN.finditer(term):
            boundaries -= set(range(*run.span())) - self._listed_cuts(run[0], run.start())
            boundaries |= {*run.span(), *(run.start() + cut for cut in self._katakana_cuts(run[0]))}
        return boundaries

    def _listed_cuts(self, word: str, offset: int) -> set[int]:
        return set(accumulate(map(len, self._analyzer.parts(word)), initial=offset))

    def _katakana_cuts(self, word: str) -> Iterator[int]:
        """The places that have a whole word on one side, and on the other no mere ending."""

        def is_word(text: str) -> bool:
            entry = self._dictionary.entry(text)
            return entry is not None and (len(text) >= _SHORTEST_SURE_KATAKANA or self._is_common(text, 2))

        def may_be_word(text: str) -> bool:
            return is_word(text) or len(text) > _SHORTEST_SURE_KATAKANA

        entry = self._dictionary.entry(word)
        for cut in () if entry and entry.is_name else range(2, len(word) - 1):
            left, right = word[:cut], word[cut:]
            if right[0] in _NEVER_FIRST:
                continue
            if (is_word(left) and is_word(right) and max(cut, len(right)) > 2) or (
                not entry
                and may_be_word(left)
                and may_be_word(right)
                and any(is_word(part) for size in range(3, 12) for part in (left[-size:], right[:size]))
            ):
                yield cut
