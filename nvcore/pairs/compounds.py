"""Spells a term from its parts, which is how variants more than one edit apart find each other."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from nvcore.text import numerals
from nvcore.text.keys import MIN_LOOSE_KATAKANA, case_key, match_key
from nvcore.text.scripts import KATAKANA, has_kanji, is_katakana, is_subsequence, kanji_of, script
from nvcore.text.sudachi import Analyzer
from nvcore.vocabulary.builtin import Vocabulary
from nvcore.vocabulary.tables import variant_kanji

_DASHED_KATAKANA = re.compile(f"[{KATAKANA}][{KATAKANA}ー]*[-‐−─―][{KATAKANA}ー‐−─―-]*")
_AS_LONG_MARKS = str.maketrans(dict.fromkeys("-‐−─―", "ー"))
_SHORTEST_SURE_KATAKANA = 3


class Spelling(NamedTuple):
    standard: str  # what the term can be rewritten to on sight
    by_words: str  # shared by the terms whose words the dictionary calls the same
    key: str  # shared also by those that differ in ways that the classifier should look at
    pieces: list[str]


class Speller:
    def __init__(self, vocabulary: Vocabulary, analyzer: Analyzer, fold_case: bool = True) -> None:
        self.vocabulary = vocabulary
        self.analyzer = analyzer
        self._fold_case = fold_case
        self._variant_kanji = variant_kanji()
        self._modern_forms = variant_kanji() | str.maketrans("ぢづゐゑ", "じずいえ")
        self.word = lru_cache(maxsize=1 << 16)(self._word)
        self.spell_alone = lru_cache(maxsize=1 << 14)(self.spell)

    def is_listed(self, word: str) -> bool:
        return self.vocabulary.entry(word) is not None or self.analyzer.user_headword(word) is not None

    def is_builtin(self, word: str) -> bool:
        """Whether the dictionaries fix the word's canonical form, so that nothing learned may move it."""
        entry = self.vocabulary.entry(word)
        return bool(entry and not entry.is_open) or self.analyzer.user_headword(word) is not None

    def _stem(self, word: str) -> str:
        entry = self.vocabulary.entry(word)
        return entry.stem if entry and entry.stem else word

    def _word(self, word: str) -> str:
        """The canonical form that the dictionaries give a single word."""
        if headword := self.analyzer.user_headword(word):
            return headword
        if word.isascii() and not self._fold_case:
            return word
        return numerals.standard_counter(word) or self.vocabulary.canonical(word)

    def spell(
        self, term: str, tokens: Sequence[str] | None = None, canonical: Callable[[str], str] | None = None
    ) -> Spelling:
        """Spell a folded term. `tokens` is how it was cut, if it was; `canonical` answers for its words."""
        if (mended := self._mended(term)) != term:
            term, tokens = mended, None
        pieces = self.pieces(term, tokens)
        if len(pieces) == 1:
            written = [self.word(term)]
            stems = [self._stem(written[0])]
        else:
            written, stems = self._respelled(pieces, canonical or self.word)
        standard = self._with_standard_numbers(written)
        by_words = standard if stems == written else self._with_standard_numbers(stems)
        key = by_words if by_words.isascii() else match_key(by_words, self._variant_kanji)
        return Spelling(standard, by_words, case_key(key) if self._fold_case else key, pieces)

    def pieces(self, term: str, tokens: Sequence[str] | None = None) -> list[str]:
        """The term's words: its tokens, joined again wherever the dictionary knows a longer word (六/本木)."""
        if term.isascii() or self.is_listed(term):
            return [term]
        tokens = tokens or self.analyzer.split(term)
        if len(tokens) < 3:
            return list(tokens)
        ends = list(accumulate(map(len, tokens)))
        pieces, start, at = [], 0, 0
        while at < len(tokens):
            if at < len(tokens) - 1 and not (at and numerals.is_number(tokens[at - 1])):
                for word in reversed(self.vocabulary.prefixes(term[start:])):
                    # 年/三 of a date is no given name, so a word does not end in a number.
                    if start + len(word) in ends and not numerals.is_number(tokens[ends.index(start + len(word))]):
                        at = ends.index(start + len(word))
                        break
            pieces.append(term[start : ends[at]])
            start, at = ends[at], at + 1
        return pieces

    def _mended(self, term: str) -> str:
        """The dictionary word that an unlisted term is in old kanji or kana, or with a dash for ー."""
        modern = term.translate(self._modern_forms)
        if modern != term and len(term) > 1 and not self.is_listed(term) and self.is_listed(modern):
            return modern
        return _DASHED_KATAKANA.sub(self._with_long_marks, term)

    def _with_long_marks(self, match: re.Match[str]) -> str:
        """デ-タ is データ because that is a word; パリ-ロンドン is a route."""
        mended = match[0].translate(_AS_LONG_MARKS)
        followed_by_ascii = match.string[match.end() : match.end() + 1].isascii() and match.end() < len(match.string)
        entry = self.vocabulary.entry(mended)
        return mended if entry and not entry.is_name and not followed_by_ascii else match[0]

    def _respelled(self, pieces: list[str], canonical: Callable[[str], str]) -> tuple[list[str], list[str]]:
        written, stems = pieces.copy(), pieces.copy()
        for at, piece in enumerate(pieces):
            better = canonical(piece)
            stem = self._stem(better)
            if stem == piece == better or numerals.is_number(piece) or not self._is_cut_surely(pieces, at):
                continue
            stems[at] = stem
            if better != piece and self._is_right_in_any_compound(piece, better):
                written[at] = better
        return written, stems

    def _is_right_in_any_compound(self, piece: str, better: str) -> bool:
        """Compounds drop okurigana (再生手続), and names choose their script (椎名林檎), so those wait to be seen."""
        entry = self.vocabulary.entry(piece)
        if not entry or numerals.is_counter(better):
            return True
        if entry.is_name or entry.is_open or piece.isascii():
            return not (entry.is_name or entry.is_open) and better.isascii()
        if is_katakana(piece):  # a short one may be a name here: マリーン朝 is no マリン朝
            only_length_inside = len(piece) < MIN_LOOSE_KATAKANA and piece.replace("ー", "") == better.replace("ー", "")
            return bool(is_katakana(better)) and (not only_length_inside or piece.rstrip("ー") == better.rstrip("ー"))
        own, theirs = kanji_of(piece), kanji_of(better)
        return 0 < len(own) <= len(theirs) and not (own == theirs and is_subsequence(piece, better))

    def _is_cut_surely(self, pieces: list[str], at: int) -> bool:
        """A tokenizer that meets an unknown name cuts it into whatever it knows: メンバ/リン."""
        piece = pieces[at]
        for neighbour, edge, own_edge in (
            ("".join(pieces[max(at - 1, 0) : at]), -1, 0),
            ("".join(pieces[at + 1 : at + 2]), 0, -1),
        ):
            if not neighbour:
                continue
            if is_katakana(piece) and is_katakana(neighbour):
                entry = self.vocabulary.entry(neighbour)
                if len(neighbour) < _SHORTEST_SURE_KATAKANA or not entry or entry.is_name:
                    return False
            elif (piece.isascii() and neighbour[edge].isascii()) or (
                not has_kanji(piece) and script(neighbour[edge]) == script(piece[own_edge]) == "hiragana"
            ):
                return False
        return True

    def _with_standard_numbers(self, pieces: list[str]) -> str:
        text = "".join(pieces)
        if not numerals.has_numeral(text) and not text.startswith(("数", "何", "幾")):
            return text
        ends = list(accumulate(map(len, pieces)))
        words = [
            (end - len(piece), end)
            for piece, end in zip(pieces, ends, strict=True)
            if numerals.has_numeral(piece) and not piece.isascii() and not numerals.is_counted_number(piece)
            if not numerals.is_counter(piece)
        ]
        return numerals.standardize_numbers(
            text,
            is_free=lambda start, end: not any(start < last and first < end for first, last in words),
            is_boundary=lambda at: at in ends or text.endswith("丁目", 0, at),
        )
