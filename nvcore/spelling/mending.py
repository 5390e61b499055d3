"""Mends characters that stand in for others: old forms, repeat marks, and dashes typed for ー."""

import re
import unicodedata

from nvcore.dictionary.builtin import Dictionary
from nvcore.dictionary.tables import variant_kanji
from nvcore.spelling.cutting import Cutter
from nvcore.text.keys import PLACE_TSU
from nvcore.text.scripts import KANA_REPEAT, KANJI, KATAKANA, has_kanji, with_kana_repeated

DASHES = "-‐─―"
_DASHED_KATAKANA = re.compile(f"[{KATAKANA}][{KATAKANA}ー]*[{DASHES}][{KATAKANA}ー‐−─―-]*")
_AS_LONG_MARKS = str.maketrans(dict.fromkeys(DASHES, "ー"))
_KANJI_REPEAT = re.compile(f"(?!々)([{KANJI}]{{1,2}})(々々?)")
_IN_BRACKETS = re.compile("[\u322a-\u3243]")  # ㈱
_SHORTEST_SURE_WORD, _USUAL_LEVEL = 4, 33


class Mender:
    def __init__(self, dictionary: Dictionary, cutter: Cutter, fold_names: bool) -> None:
        self._entry, self._cutter, self._fold_names = dictionary.entry, cutter, fold_names
        self._modern_forms = variant_kanji() | str.maketrans("ぢづゐゑ", "じずいえ")
        suspects = "".join(map(chr, self._modern_forms)) + "々ゝゞヽヾッ\u322a-\u3243‐−─―-"
        self.may_need_mending = re.compile(f"[{suspects}]").search

    def term(self, term: str) -> str:
        if not self.may_need_mending(term):
            return term
        term = _IN_BRACKETS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), term)
        if self._cutter.is_listed(term):
            return term.translate(variant_kanji()) if self._fold_names and self._cutter.is_someone(term) else term
        modern = term.translate(self._modern_forms)
        if (
            len(term) > 1
            and self._cutter.is_listed(modern)
            and (self._fold_names or not self._cutter.may_be_someone(modern))
        ):
            return modern
        term = KANA_REPEAT.sub(self._with_repeat, PLACE_TSU.sub("ツ", term))
        return _DASHED_KATAKANA.sub(self._with_long_marks, _KANJI_REPEAT.sub(self._written_out, term))

    def _is_usual(self, word: str) -> bool:
        entry = self._entry(word)
        return bool(entry and entry.level >= _USUAL_LEVEL)

    def _is_word(self, word: str) -> bool:
        entry = self._entry(word)
        return bool(entry and entry.level and not entry.is_name)

    def _with_repeat(self, match: re.Match[str]) -> str:
        is_name = self._cutter.is_someone(match.string[max(match.start() - 1, 0) : match.end()])  # いすゞ
        written_out = with_kana_repeated(match[0])
        in_full = match.string.replace(match[0], written_out)
        is_drawing = match[4] and not self._cutter.is_listed(in_full)  # the arm of a face: ワーイヽ(^o^)
        return match[0] if is_name or is_drawing else written_out

    def _written_out(self, match: re.Match[str]) -> str:
        """民主々義 repeats across two words, and 部分々々 a whole word. In 人々 the mark is the spelling."""
        kanji, marks = match.groups()
        if len(marks) == len(kanji) == 2:
            return kanji * 2 if self._is_word(kanji) else match[0]
        following = kanji[-1] + match.string[match.end() : match.end() + 1]
        is_across = len(marks) == 1 and len(following) == len(kanji) == 2 and self._is_word(following)
        return (
            kanji + kanji[-1] if is_across and self._is_word(kanji) and not self._is_usual(match[0][1:]) else match[0]
        )

    def _with_long_marks(self, match: re.Match[str]) -> str:
        """デ-タ is データ because that is a word; パリ-ロンドン is a route."""
        written, mended = match[0], match[0].translate(_AS_LONG_MARKS)
        if match.string[match.end() : match.end() + 1].isascii() and match.end() < len(match.string):
            return written
        following = match.string[match.end() : match.end() + 1]
        if written[-1] in DASHES and has_kanji(following):  # メーカ-販売店 may name two ends
            return written
        if (entry := self._entry(mended)) and not entry.is_name:
            return mended
        inside = [at for at, each in enumerate(written) if each in DASHES and self._is_inside_a_word(mended, at)]
        # Between two words it may part them, unless the writer has shown that a dash is their ー.
        if all(self._is_word(mended[:at]) and self._entry(mended[at + 1 :]) for at in inside):
            return written
        return "".join("ー" if at in inside else character for at, character in enumerate(written))

    def _is_inside_a_word(self, text: str, at: int) -> bool:
        spans = (
            (start, end) for start in range(max(at - 6, 0), at) for end in range(at + 1, min(at + 8, len(text) + 1))
        )
        return any(end - start >= _SHORTEST_SURE_WORD and self._is_word(text[start:end]) for start, end in spans)
