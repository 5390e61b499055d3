"""Reasons not to merge two terms, whatever the classifier thinks of them."""

from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from nvcore.pairs.difference import Difference, difference, differing_words, katakana_around
from nvcore.pairs.features import PairFeatures
from nvcore.text import numerals
from nvcore.text.keys import sound_key, spelling_key
from nvcore.text.scripts import (
    KATAKANA_RUN,
    LATIN_RUN,
    has_kanji,
    is_japanese,
    is_katakana,
    is_subsequence,
    kanji_of,
    to_katakana,
    without_voicing,
)
from nvcore.vocabulary.speller import Speller, Spelling
from nvcore.vocabulary.tables import variant_kanji

_SHORTEST_KATAKANA = 4
_SHORTEST_KATAKANA_WITH_ANOTHER_LENGTH = 5
_SHORTEST_KATAKANA_WITH_ANOTHER_SOUND = 6


class Veto(NamedTuple):
    reason: str
    certain: bool = False  # if not, the two may be one word in some contexts, and a person should decide


class Vetoes:
    def __init__(self, speller: Speller, features: PairFeatures) -> None:
        self._speller = speller
        self._features = features

    def __call__(self, first: str, second: str) -> Veto | None:
        """The veto against merging two folded terms that the dictionary does not already call the same."""
        one, other = self._speller.spell_alone(first), self._speller.spell_alone(second)
        if numerals.numbers_in(one.key) != numerals.numbers_in(other.key):
            plain_digits = any(character in "0123456789" for character in first + second)
            return Veto("their numbers differ", certain=plain_digits)
        if self._speller.is_listed(first) and self._speller.is_listed(second):
            if one.by_words == other.by_words:
                return None
            return Veto("the dictionary lists both, and does not show that they are always one word")
        if one.key == other.key:
            return self._against_same_key(first, second, one, other)
        part = difference(one.standard, other.standard)
        if LATIN_RUN.findall(one.key) != LATIN_RUN.findall(other.key):
            return Veto("their Latin letters differ, or case matters in them", certain=first.lower() != second.lower())
        if numerals.has_numeral(part.left + part.right):
            return Veto("the numeral may be part of a word or a name")
        if part.left.replace("・", "") == part.right.replace("・", ""):
            return self._against_dots(first, second, part)
        if not is_japanese(part.left + part.right):
            return Veto("they differ in symbols")
        return self._against_words(one, other) or self._against_sounds(first, second, part)

    def _is_common_word(self, text: str) -> bool:
        entry = self._speller.vocabulary.entry(text)
        return bool(entry and entry.level and not entry.is_name and len(text) > 2)

    def _headwords(self, word: str) -> set[str]:
        return {headword for headword, _ in self._features.word(word).lexemes}

    def _read_alike(self, first: str, second: str) -> bool:
        one, other = ({*map(without_voicing, self._features.word(term).readings)} for term in (first, second))
        return not one.isdisjoint(other)

    def _is_name(self, term: str) -> bool:
        entry = self._speller.vocabulary.entry(term)
        return bool(entry and entry.is_name)

    def _against_same_key(self, first: str, second: str, one: Spelling, other: Spelling) -> Veto | None:
        if ("・" in first) != ("・" in second) and min(len(first), len(second)) < _SHORTEST_KATAKANA:
            return Veto("in so short a word, a dot can make another word")  # ラ・イル, ライル
        if one.by_words != other.by_words:
            keys = {to_katakana(spelling_key(each.by_words, variant_kanji())).lower() for each in (one, other)}
            if len(keys) > 1 and not self._read_alike(first, second):
                return Veto("they are read differently")  # 預り金, 預金
        skeletons = {kanji_of(spelling_key(term, variant_kanji())) for term in (first, second)}
        if len(skeletons) > 1 and (self._is_name(first) or self._is_name(second)):
            return Veto("one is a name, whose spelling is its own")
        return None

    def _against_dots(self, first: str, second: str, part: Difference) -> Veto | None:
        if not (part.before and part.after):
            return Veto("a dot at the edge is punctuation", certain=True)
        if (part.before[-1] + part.after[0]).isascii() or numerals.has_numeral(part.before[-1] + part.after[0]):
            return Veto("a dot keeps letters or numbers apart")
        if has_kanji(first) and (self._is_name(first) or self._is_name(second)):
            return Veto("without the dot it is a name")
        around = part.before[-1] + part.after[0]
        if self._speller.is_listed(first.replace("・", "")):
            return Veto("without the dot it is one word") if len(kanji_of(around)) == 2 else None  # 質・量, 質量
        if has_kanji(around) and not self._joins_two_actions(part):
            return Veto('the dot may mean "and"')  # 物理・化学 is not 物理化学
        return None

    def _joins_two_actions(self, part: Difference) -> bool:
        """製造販売 is both actions, with or without a dot."""
        analyze = self._speller.analyzer.analyze
        return all(word.pos[2] == "サ変可能" for word in (analyze(part.before)[-1], analyze(part.after)[0]))

    def _against_words(self, one: Spelling, other: Spelling) -> Veto | None:
        left, right = differing_words(one.pieces, other.pieces)
        if self._speller.word(left) == self._speller.word(right):
            return None
        in_compound = left != "".join(one.pieces) and not (has_kanji(left) and has_kanji(right))
        if in_compound and has_kanji(left + right) and self._headwords(left) & self._headwords(right):
            return None  # なし alone may be a pear, but not in 礼金なし beside 礼金無し
        if all(self._speller.is_listed(word) or word == "" for word in (left, right)) and left + right != "ー":
            return Veto(f"{left} and {right} are different words" if left and right else f"{left + right} is a word")
        return None

    def _against_katakana(self, words: tuple[str, str], part: Difference) -> Veto | None:
        distance = Levenshtein.distance(*map(sound_key, words))
        if distance > 1:
            return Veto("they sound different")
        if distance or (any(map(self._is_name, words)) and {part.left, part.right}.isdisjoint({"ー", "ッ"})):
            needed = _SHORTEST_KATAKANA_WITH_ANOTHER_SOUND
        elif (
            len(part.left) == len(part.right) == 1
            and "ー" in part.left + part.right
            and not all(map(self._speller.is_listed, words))
            and any(map(self._is_common_word, words))
        ):
            needed = _SHORTEST_KATAKANA - 1  # ビイル spells out the ー of a common word
        elif words[0].rstrip("ー") == words[1].rstrip("ー") or not {"ー", "ッ"} & {*part.left, *part.right}:
            needed = _SHORTEST_KATAKANA
        else:
            needed = _SHORTEST_KATAKANA_WITH_ANOTHER_LENGTH
        if min(map(len, words)) < needed or {part.left, part.right} == {"ー", "ッ"}:
            return Veto("in so short a word, one sound can make another word")
        if distance and part.before.endswith("ン") and not is_katakana(part.after[:1]):
            return Veto("a last sound after ン tells loanwords apart")  # エクステント, エクステンド
        if distance and all(map(self._is_made_of_words, words)):
            return Veto("each is made of words of its own")  # ハードリンク, ハードリング
        return None

    def _is_made_of_words(self, katakana: str) -> bool:
        is_word = self._is_common_word
        cuts = range(len(katakana))
        return self._speller.is_listed(katakana) or any(is_word(katakana[:c]) and is_word(katakana[c:]) for c in cuts)

    def _against_sounds(self, first: str, second: str, part: Difference) -> Veto | None:
        if stretches := katakana_around(part):
            return self._against_katakana(stretches, part)
        if not (has_kanji(first) and has_kanji(second)) and not KATAKANA_RUN.search(part.before + part.after):
            return Veto("kana alone can spell several words")
        shorter, longer = sorted((kanji_of(first), kanji_of(second)), key=len)
        if not is_subsequence(shorter, longer):
            return Veto("they are written with different kanji")
        if not self._read_alike(first, second):
            return Veto("they are read differently")
        return (
            Veto("one is a name, whose spelling is its own") if self._is_name(first) or self._is_name(second) else None
        )
