"""Reasons not to merge two terms, whatever the classifier thinks of them."""

from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from nvcore.dictionary.tables import reviewed_pairs, variant_kanji
from nvcore.numbers import numerals
from nvcore.pairs.difference import Difference, difference, differing_words, katakana_around
from nvcore.pairs.features import PairFeatures
from nvcore.spelling.speller import Speller, Spelling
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

_LISTED_APART = "the dictionary lists both, and does not show that they are always one word"
_MARKED_BELOW = 7  # in levels, so five times rarer
_SHORTEST_KATAKANA = 4
_SHORTEST_KATAKANA_WITH_ANOTHER_LENGTH = 5
_SHORTEST_KATAKANA_WITH_ANOTHER_SOUND = 6


class Veto(NamedTuple):
    reason: str
    certain: bool = False  # if not, the two may be one word in some contexts, and a person should decide
    yields: bool = False  # to contexts that are alike
    spares_label: bool = False  # both stay, but they may be one word: Setup and setup


@cache
def _reviewed_as_two() -> set[frozenset[str]]:
    return {frozenset(pair[:2]) for pair in reviewed_pairs() if pair.label == "0"}


def changes_a_sound(first: str, second: str) -> bool:
    """Whether two loanwords differ in more than how a sound is written: ヤマザキ and ヤマサキ."""
    words = katakana_around(difference(first, second))
    return bool(words and len({sound_key(word.replace("=", "").replace("・", "")) for word in words}) > 1)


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
        if frozenset((first, second)) in _reviewed_as_two():
            return Veto(_LISTED_APART, True, spares_label=True)
        if veto := self._against_case(first, second) or self._against_names(one, other):
            return veto
        if self._speller.is_listed(first) and self._speller.is_listed(second):
            if one.by_words == other.by_words or self._is_one_loanword(first, second):
                return None
            return Veto(_LISTED_APART, yields=bool(is_katakana(first) and is_katakana(second)))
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
        entry = self._speller.dictionary.entry(text)
        return bool(entry and entry.level and not entry.is_name and len(text) > 2)

    def _headwords(self, word: str) -> set[str]:
        return {headword for headword, _ in self._features.word(word).lexemes}

    def _read_alike(self, first: str, second: str) -> bool:
        one, other = ({*map(without_voicing, self._features.word(term).readings)} for term in (first, second))
        return not one.isdisjoint(other)

    def _is_name(self, term: str) -> bool:
        entry = self._speller.dictionary.entry(term)
        return bool(entry and entry.is_name)

    def _is_marked(self, word: str, usual: str) -> bool:
        """Whether these are kana for a noun that anyone would write in kanji, as names like to do: どうぶつの森."""
        own, theirs = map(self._speller.dictionary.entry, (word, usual))
        if not (own and theirs) or has_kanji(word) or kanji_of(usual) != usual or not self._speller.is_noun(usual):
            return False
        return not theirs.rare_kanji and theirs.level - own.level >= _MARKED_BELOW

    def _is_one_loanword(self, first: str, second: str) -> bool:
        """Sudachi files both under one headword, and they are long enough to leave the rest to the classifier."""
        entries = filter(None, map(self._speller.dictionary.entry, (first, second)))
        if not (is_katakana(first) and is_katakana(second)) or any(entry.stands_apart for entry in entries):
            return False
        is_long = min(len(first), len(second)) >= _SHORTEST_KATAKANA_WITH_ANOTHER_LENGTH
        return is_long and not self._headwords(first).isdisjoint(self._headwords(second))

    def _against_case(self, first: str, second: str) -> Veto | None:
        """A name's capitals are notation. An ordinary word's mark a title, a key or a product."""
        for words in zip(LATIN_RUN.findall(first), LATIN_RUN.findall(second), strict=False):
            if words[0] != words[1] and words[0].lower() == words[1].lower():
                entry = self._speller.dictionary.entry(words[0].title())
                is_word = entry and entry.is_open and not entry.is_name
                is_for_machines = any(word[0].islower() for word in words)  # sudoers, actionSets
                if is_word or is_for_machines or not (entry or any(word[1:] != word[1:].lower() for word in words)):
                    return Veto(
                        "the capital of a word that is no known name may mark a title or a product",
                        True,
                        spares_label=True,
                    )
        return None

    def _against_names(self, one: Spelling, other: Spelling) -> Veto | None:
        """Transcriptions of one foreign name are variants. Any other part of a name is spelled as its bearer does."""
        if self._speller.scope.fold_names or not has_kanji(one.standard + other.standard):
            return None
        words = differing_words(one.pieces, other.pieces)
        if katakana_around(difference(*words)) or len({spelling_key(word, {}) for word in words}) == 1:
            return None
        is_other_shape = len({word.translate(variant_kanji()) for word in words}) == 1
        is_named = self._is_name if is_other_shape and len(one.pieces) > 1 else self._speller.is_someone  # 東京電燈
        is_name = any(map(is_named, (*one.pieces, *other.pieces)))
        is_short = len(one.pieces) > 1 and min(map(len, words)) == 1 and all(map(has_kanji, words))  # 慶長通寶
        if is_name or self._is_marked(*sorted(words, key=lambda word: bool(has_kanji(word)))):
            return Veto("one may be a name, whose spelling is its own", is_name, spares_label=True)
        return Veto("a lone kanji may be part of a name") if is_short and not is_other_shape else None

    def _against_same_key(self, first: str, second: str, one: Spelling, other: Spelling) -> Veto | None:
        if ("・" in first) != ("・" in second) and min(len(first), len(second)) < _SHORTEST_KATAKANA:
            return Veto("in so short a word, a dot can make another word")  # ラ・イル, ライル
        if one.by_words != other.by_words:
            keys = {to_katakana(spelling_key(each.by_words, variant_kanji())).lower() for each in (one, other)}
            is_in_katakana = katakana_around(difference(one.by_words, other.by_words))
            if len(keys) > 1 and not is_in_katakana and not self._read_alike(first, second):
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
        if has_kanji(around):
            return Veto('the dot may mean "and"')  # 物理・化学 is not 物理化学
        return None

    def _against_words(self, one: Spelling, other: Spelling) -> Veto | None:
        left, right = differing_words(one.pieces, other.pieces)
        if self._speller.word(left) == self._speller.word(right):
            return None
        in_compound = left != "".join(one.pieces) and not (has_kanji(left) and has_kanji(right))
        if in_compound and has_kanji(left + right) and self._headwords(left) & self._headwords(right):
            return None  # なし alone may be a pear, but not in 礼金なし beside 礼金無し
        if all(self._speller.is_listed(word) or word == "" for word in (left, right)) and left + right != "ー":
            reason = f"{left} and {right} are different words" if left and right else f"{left + right} is a word"
            return Veto(reason, yields=bool(is_katakana(left) and is_katakana(right)))
        return None

    def _against_katakana(self, words: tuple[str, str], part: Difference) -> Veto | None:
        distance = Levenshtein.distance(*map(sound_key, words))
        if distance > 1:
            return Veto("they sound different")
        if distance or (any(map(self._is_name, words)) and {part.left, part.right}.isdisjoint({"ー", "ッ"})):
            needed = _SHORTEST_KATAKANA_WITH_ANOTHER_SOUND
        elif any(map(self._is_name, words)):
            needed = _SHORTEST_KATAKANA_WITH_ANOTHER_LENGTH  # サンドラー, サンドラ
        elif words[0].rstrip("ー") == words[1].rstrip("ー") or not {"ー", "ッ"} & {*part.left, *part.right}:
            needed = _SHORTEST_KATAKANA
        else:
            needed = _SHORTEST_KATAKANA_WITH_ANOTHER_LENGTH
        if min(map(len, words)) < needed or {part.left, part.right} == {"ー", "ッ"}:
            return Veto("in so short a word, one sound can make another word", yields=True)
        if distance and part.before.endswith("ン") and not is_katakana(part.after[:1]):
            return Veto("a last sound after ン tells loanwords apart", yields=True)  # エクステント, エクステンド
        if distance and all(map(self._is_made_of_words, words)):
            return Veto("each is made of words of its own", yields=True)  # ハードリンク, ハードリング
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
