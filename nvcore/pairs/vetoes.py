"""Reasons not to merge two terms, whatever the classifier thinks of them."""

from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from nvcore.pairs.compounds import Speller, Spelling
from nvcore.pairs.difference import Difference, difference, differing_words, katakana_around
from nvcore.pairs.features import PairFeatures
from nvcore.text import numerals
from nvcore.text.keys import sound_key
from nvcore.text.scripts import LATIN_RUN, has_kanji, is_japanese, is_subsequence, kanji_of
from nvcore.vocabulary.tables import variant_kanji

_SHORTEST_KATAKANA = 4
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
            return Veto("the dictionary lists both, and does not show that they are always one word")
        if one.key == other.key:
            return self._against_names(first, second)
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

    def _is_name(self, term: str) -> bool:
        entry = self._speller.vocabulary.entry(term)
        return bool(entry and entry.is_name)

    def _against_names(self, first: str, second: str) -> Veto | None:
        skeletons = {kanji_of(term).translate(variant_kanji()) for term in (first, second)}
        if len(skeletons) > 1 and "々" not in first + second and (self._is_name(first) or self._is_name(second)):
            return Veto("one is a name, whose spelling is its own")
        return None

    def _against_dots(self, first: str, second: str, part: Difference) -> Veto | None:
        if not (part.before and part.after):
            return Veto("a dot at the edge is punctuation", certain=True)
        if (part.before[-1] + part.after[0]).isascii() or numerals.has_numeral(part.before[-1] + part.after[0]):
            return Veto("a dot keeps letters or numbers apart")
        if has_kanji(first) and (self._is_name(first) or self._is_name(second)):
            return Veto("without the dot it is a name")
        return None

    def _against_words(self, one: Spelling, other: Spelling) -> Veto | None:
        left, right = differing_words(one.pieces, other.pieces)
        if self._speller.word(left) == self._speller.word(right):
            return None
        if all(self._speller.is_listed(word) or word == "" for word in (left, right)) and left + right != "ー":
            return Veto(f"{left} and {right} are different words" if left and right else f"{left + right} is a word")
        return None

    def _against_sounds(self, first: str, second: str, part: Difference) -> Veto | None:
        if stretches := katakana_around(part):
            distance = Levenshtein.distance(*map(sound_key, stretches))
            needed = _SHORTEST_KATAKANA_WITH_ANOTHER_SOUND if distance else _SHORTEST_KATAKANA
            if distance > 1:
                return Veto("they sound different")
            if min(map(len, stretches)) < needed:
                return Veto("in so short a word, one sound can make another word")
            return None
        if not (has_kanji(first) and has_kanji(second)):
            return Veto("kana alone can spell several words")
        shorter, longer = sorted((kanji_of(first), kanji_of(second)), key=len)
        if not is_subsequence(shorter, longer):
            return Veto("they are written with different kanji")
        if not self._features.word(first).readings & self._features.word(second).readings:
            return Veto("they are read differently")
        return (
            Veto("one is a name, whose spelling is its own") if self._is_name(first) or self._is_name(second) else None
        )
