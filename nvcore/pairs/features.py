"""The features of a pair of words: F1 to F12 of Kojima et al. (2010), and X, which are ours.

A feature's name starts with its group. No name tells the two words apart, so a pair scores the same in
either order.
"""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from nvcore.dictionary.tables import juman_entry, variant_kanji
from nvcore.numbers import numerals
from nvcore.pairs.difference import Difference, difference, differing_words, katakana_around
from nvcore.pairs.sounds import kind_of_edit
from nvcore.spelling.speller import Speller
from nvcore.text.folding import fold
from nvcore.text.keys import case_key, large_kana, reading_key, sound_key
from nvcore.text.scripts import (
    has_kanji,
    is_hiragana,
    is_katakana,
    kanji_of,
    script,
    scripts,
    to_katakana,
    without_voicing,
)
from nvcore.text.sudachi import Morpheme

FEATURE_GROUPS = ("F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12", "X")
FEATURE_SCHEMA = 1  # raise it when a feature changes its name or meaning, so that older models are not misread
_COMMON_LEVEL = 25
Features = dict[str, float]


class Word(NamedTuple):
    """What the dictionaries say of a word or a short run of words."""

    listed: bool
    readings: frozenset[str]
    lexemes: frozenset[tuple[str, str]]  # Sudachi's normalized form, with the reading
    juman: frozenset[str]
    usual: Morpheme | None


def character_features(part: Difference) -> Iterator[str]:
    """F1, F2 and the character types of F3: all that F12's classifier sees."""
    left, right = sorted((part.left, part.right))
    edit = f"{left}|{right}" if max(len(left), len(right)) <= 2 else "long"
    kind = "|".join(sorted((scripts(left), scripts(right))))
    yield f"F1:{edit}"
    yield from (f"F1:has {character}" for character in (left + right)[:4])
    for size in (1, 2, 3):
        yield f"F2:before {('^' + part.before)[-size:]}"
        yield f"F2:after {(part.after + '$')[:size]}"
    yield f"F2:{edit} after {part.before[-1:]}"
    yield f"F2:{edit} before {part.after[:1]}"
    before, after = script(part.before[-1:]), script(part.after[:1])
    yield f"F3:{kind}"
    yield f"F3:{kind} after {before}"
    yield f"F3:{kind} before {after}"
    yield f"F3:{edit} between {before} {after}"


class PairFeatures:
    def __init__(self, speller: Speller, stacked: Callable[[Iterable[str]], float]) -> None:
        self._speller = speller
        self._stacked = stacked
        # An analysis takes kilobytes, and is seldom asked for again once its term's few pairs are judged.
        self._analyze = lru_cache(maxsize=1 << 10)(speller.analyzer.analyze)
        self.word = lru_cache(maxsize=1 << 13)(self._word)

    def __call__(self, first: str, second: str, similarity: float | None = None) -> Features:
        """`similarity` is that of the words' contexts in a corpus; F4 is absent without one."""
        first, second = sorted((fold(first), fold(second)))
        part = difference(first, second)
        morphemes = self._analyze(first), self._analyze(second)
        around = differing_words(*([morpheme.surface for morpheme in side] for side in morphemes))
        kind = "|".join(sorted((scripts(part.left), scripts(part.right))))
        characters = list(character_features(part))
        positions = (name for side in morphemes for name in _position_features(side, len(part.before)))
        others = chain(
            _notation_features(first, second, part),
            self._dictionary_features(first, second, around, kind),
            self._spelling_features(first, second, part, kind),
        )
        features = dict.fromkeys(chain(characters, positions), 0.5) | dict.fromkeys(others, 1.0)
        if similarity is not None:
            features["F4:similarity"] = similarity
        margin = self._stacked(characters)
        features["F12:margin"] = max(-1.0, min(margin, 1.0))
        if margin > 0:
            features["F12:variant"] = 1.0
        return features

    def _word(self, text: str) -> Word:
        entries = [] if text.isascii() else self._speller.analyzer.lookup(text)
        morphemes = self._analyze(text)
        readings = {reading_key(entry.reading) for entry in entries}
        readings.add(reading_key("".join(m.reading if has_kanji(m.surface) else m.surface for m in morphemes)))
        return Word(
            listed=bool(entries),
            readings=frozenset(readings),
            lexemes=frozenset(
                (e.normalized, "" if is_katakana(e.normalized) else reading_key(e.reading)) for e in entries
            ),
            juman=frozenset(word for lemma in {text, *(e.lemma for e in entries)} for word in juman_entry(lemma)),
            usual=morphemes[0] if len(morphemes) == 1 else None,
        )

    def _dictionary_features(self, first: str, second: str, around: tuple[str, str], kind: str) -> Iterator[str]:
        one, other = self.word(around[0]), self.word(around[1])
        same_reading = bool(one.readings & other.readings or self.word(first).readings & self.word(second).readings)
        alike = same_reading or (is_katakana(around[0]) and is_katakana(around[1]))
        in_juman = "unlisted" if not (one.juman and other.juman) else "different"
        if alike and one.juman & other.juman:
            in_juman = "same"
        yield f"F9:{in_juman}"
        yield "F10:same" if same_reading else "F10:different"
        yield f"F10:{same_reading} in {kind}"
        in_sudachi = "same" if one.lexemes & other.lexemes else f"{one.listed + other.listed} listed"
        yield f"X:lexeme {in_sudachi}"
        yield f"X:lexeme {in_sudachi}, reading {same_reading}, {kind}"
        yield f"X:lexeme {in_sudachi}, reading {same_reading}, juman {in_juman}"
        if one.usual and other.usual:
            yield f"X:usual lexeme {one.usual.normalized == other.usual.normalized}, reading {same_reading}"
            names = sum(word.is_name for word in (one.usual, other.usual))
            yield f"X:{names} names, reading {same_reading}"
            yield f"X:same form {one.usual.pos[5] == other.usual.pos[5]}"
        if has_kanji(first + second):
            listed = sum(map(self._speller.is_listed, (first, second)))
            whole = bool(self.word(first).readings & self.word(second).readings)
            yield f"X:{listed} whole words, read alike {whole}, lexeme {in_sudachi}, {kind}"
        if same_reading and in_sudachi != "same":
            shared = len(set(kanji_of(around[0])) & set(kanji_of(around[1])))
            yield f"X:homophones with {min(shared, 2)} shared kanji, length {min(*map(len, around), 4)}, {kind}"

    def _spelling_features(self, first: str, second: str, part: Difference, kind: str) -> Iterator[str]:
        one, other = self._speller.spell_alone(first), self._speller.spell_alone(second)
        if one.standard == other.standard or one.by_words == other.by_words:
            yield "X:same words"
        if one.key == other.key:
            yield "X:same key"
        yield f"X:length {min(len(first), len(second), 6)}, {kind}"
        if stretches := katakana_around(part):
            distance = min(Levenshtein.distance(*map(sound_key, stretches)), 2)
            listed = sum(map(self._speller.is_listed, stretches))
            yield f"X:sound distance {distance}, {listed} listed"
            yield f"X:sound distance {distance}, length {min(*map(len, stretches), 8)}"
            yield from self._sound_features(stretches, part)
        elif is_hiragana(part.left + part.right) or "ー" in (part.left, part.right):
            yield f"X:kana {kind_of_edit(part)}, same sound {sound_key(first) == sound_key(second)}"
        if len(part.left) == len(part.right) == 1 and has_kanji(part.left) and has_kanji(part.right):
            shared = self.word(part.left).lexemes & self.word(part.right).lexemes
            yield f"X:kanji of one lexeme {bool(shared)}"
        if unicodedata.normalize("NFKC", first) == unicodedata.normalize("NFKC", second):
            yield "X:compatible characters"
        if first.replace("・", "") == second.replace("・", ""):
            yield f"X:dots, beside a number {bool(numerals.has_numeral(part.before[-1:] + part.after[:1]))}"

    def _sound_features(self, words: tuple[str, str], part: Difference) -> Iterator[str]:
        """A near sound makes a variant of a long or rare word, and another word of a short or common one."""
        edit = kind_of_edit(part)
        entries = list(filter(None, map(self._speller.dictionary.entry, words)))
        common = sum(entry.level >= _COMMON_LEVEL and not entry.is_name for entry in entries)
        yield f"X:{edit}, length {min(*map(len, words), 7)}"
        yield f"X:{edit}, {common} common"
        yield f"X:{edit}, {len(entries)} listed, {sum(entry.is_name for entry in entries)} names"
        yield f"X:{edit}, at the {'start' if not part.before else 'end' if not part.after else 'middle'}"


def _position_features(morphemes: list[Morpheme], offset: int) -> Iterator[str]:
    """F3: the part of speech of the morpheme that holds the difference, and the place in it."""
    for morpheme in morphemes:
        if offset < len(morpheme.surface):
            place = "whole" if len(morpheme.surface) == 1 else "start" if offset == 0 else "inside"
            place = "end" if place == "inside" and offset == len(morpheme.surface) - 1 else place
            yield f"F3:{place} of {'-'.join(morpheme.pos[:2]) if morpheme.known else 'unknown'}"
            return
        offset -= len(morpheme.surface)
    yield "F3:past the end"


def _notation_features(first: str, second: str, part: Difference) -> Iterator[str]:
    left, right = part.left, part.right
    if numerals.has_numeral(left + right):
        same = numerals.numbers_in(first) == numerals.numbers_in(second)
        yield "F5:same" if same else "F5:different"
    if left and right and not (left + right).isascii():
        if to_katakana(left) == to_katakana(right):
            yield "F6:other syllabary"
        elif large_kana(left) == large_kana(right):
            yield "F6:small kana"
        elif without_voicing(left) == without_voicing(right):
            yield "F6:voicing"
    if first.lower() == second.lower():
        yield "F7:same"
        yield f"F7:an ordinary word {case_key(first) == case_key(second)}"
    if len(left + right) == 1 and left + right in numerals.UNIT_CHARACTERS:
        yield "F8:missing place"
    if has_kanji(left) and left.translate(variant_kanji()) == right.translate(variant_kanji()):
        yield "F11:same"
