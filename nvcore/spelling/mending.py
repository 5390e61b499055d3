"""Mends characters that stand in for others: old forms, repeat marks, and dashes typed for ー."""

import re
import unicodedata

from nvcore.text.scripts import KANJI, KATAKANA, without_voicing
from nvcore.dictionary.builtin import Dictionary
from nvcore.spelling.cutting import Cutter
from nvcore.dictionary.tables import variant_kanji

DASHES = "-‐−─―"
_DASHED_KATAKANA = re.compile(f"[{KATAKANA}][{KATAKANA}ー]*[{DASHES}][{KATAKANA}ー‐−─―-]*")
_LAST_KATAKANA = re.compile(f"[{KATAKANA}][{KATAKANA}ー‐−─―-]*$")
_AS_LONG_MARKS = str.maketrans(dict.fromkeys(DASHES, "ー"))
_KANA_REPEAT = re.compile("([ぁ-ゖ])([ゝゞ])|([ァ-ヺ])([ヽヾ])")
_KANJI_REPEAT = re.compile(f"(?!々)([{KANJI}]{{1,2}})(々々?)")
_IN_BRACKETS = re.compile("[\u322a-\u3243]")  # ㈱
_PLACE_TSU = re.compile(f"(?<=[{KANJI}])ッ(?=[{KANJI}])")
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
            and (self._fold_names or not self._cutter.is_no_place(modern))
        ):
            return modern
        term = _KANA_REPEAT.sub(self._with_repeat, _PLACE_TSU.sub("ツ", term))
        return _DASHED_KATAKANA.sub(self._with_long_marks, _KANJI_REPEAT.sub(self._written_out, term))

    def is_mark(self, token: str) -> bool:
        """Whether the token can be mended only beside the word that a tokenizer cut it from."""
        return len(token) == 1 and token in DASHES + "々ゝゞヽヾ"

    def mark(self, before: str, mark: str, after: str) -> str:
        if mark == "々":
            return _KANJI_REPEAT.sub(self._written_out, before[-3:] + mark + after[:1])[len(before[-3:])]
        if mark not in DASHES:
            is_repeat = _KANA_REPEAT.fullmatch(before[-1:] + mark) and not self._cutter.is_someone(before[-2:] + mark)
            return _repeated(before[-1], mark) if is_repeat else mark
        return "ー" if self.is_long_mark(before, mark + after) else mark

    def is_long_mark(self, before: str, after: str) -> bool:
        """Whether `after` starts with the last ー of a word that ends `before`, be it typed as a dash: タクシ/―."""
        if not after.startswith((*DASHES, "ー")) or not (word := _LAST_KATAKANA.search(before[-24:])):
            return False
        if after[1:2] and (after[1] in DASHES or after[1].isascii() or "ァ" <= after[1] <= "ヺ"):
            return False
        whole = word[0].translate(_AS_LONG_MARKS) + "ー"
        return any(self._is_word(whole[start:]) for start in range(max(len(whole) - _SHORTEST_SURE_WORD, 0) + 1))

    def _is_usual(self, word: str) -> bool:
        entry = self._entry(word)
        return bool(entry and entry.level >= _USUAL_LEVEL)

    def _is_word(self, word: str) -> bool:
        entry = self._entry(word)
        return bool(entry and entry.level and not entry.is_name)

    def _with_repeat(self, match: re.Match[str]) -> str:
        return match[0][0] + self.mark(match.string[: match.start() + 1], match[0][1], "")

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
        if (entry := self._entry(mended)) and not entry.is_name:
            return mended
        return "".join(
            "ー" if character in DASHES and self._is_inside_a_word(mended, at) else character
            for at, character in enumerate(written)
        )

    def _is_inside_a_word(self, text: str, at: int) -> bool:
        spans = (
            (start, end) for start in range(max(at - 6, 0), at) for end in range(at + 2, min(at + 8, len(text) + 1))
        )
        is_word = any(end - start >= _SHORTEST_SURE_WORD and self._is_word(text[start:end]) for start, end in spans)
        return is_word and not (self._entry(text[:at]) and self._entry(text[at + 1 :]))


def _repeated(kana: str, mark: str) -> str:
    plain = without_voicing(kana)
    return unicodedata.normalize("NFC", plain + "\u3099")[0] if mark in "ゞヾ" else plain
