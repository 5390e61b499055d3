"""What the model knows of a word without its sentence: a few hashes, and a few traits."""

import re
import zlib
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nvcore.dictionary.builtin import Entry
from nvcore.dictionary.tables import variant_kanji
from nvcore.numbers.quantities import IN_KANA, has_kanji_numeral, pattern_of
from nvcore.text.scripts import KANJI, KATAKANA, kanji_of, to_hiragana

# Hashes are whole numbers in floats, small enough that any sum of products of them is exact.
SPELLING, WORD, STEM, TAG, SOUND, LETTERS, FIRST, LAST, ONE = range(9)
HASHES = ONE + 1
FIRST_WEIGHT = 7919

_HASH_MASK, _LETTER_MASK = (1 << 26) - 1, (1 << 15) - 1
_SCRIPT = re.compile(
    f"([ぁ-ゖー]+)|([{KATAKANA}ー・]+)|([{KANJI}]+)|([ぁ-ゖ]*[{KANJI}].*)|([0-9A-Za-z].*)|(\n)|(.*)", re.DOTALL
)
_SCRIPTS, _IN_KATAKANA, _IN_KANJI, _MIXED = 7, 1, 2, 3
_MOST_LETTERS = 24
_UNLISTED: tuple[int, ...] = (0,) * 7
_CLASSES = ("助", "動詞", "形", "名詞", "接尾辞", "接頭辞", "名前", "地名", "数詞", "副詞")
TRAITS = _SCRIPTS + len(_CLASSES) + 8
_ON = 8  # as large as a typical count, so that one scale suits all the inputs


class Described(NamedTuple):
    hashes: NDArray[np.float64]
    traits: NDArray[np.uint8]


def hash_of(text: str) -> int:
    return zlib.crc32(text.encode()) & _HASH_MASK


def letters_of(word: str) -> tuple[int, int, int]:
    """A hash of each pair of the word's letters, summed, and the halves that pair with a neighbour's letters.

    So the hash of several tokens in a row is a sum, which finds a word that a tokenizer cut up.
    """
    total, last, halves = 0, 0, list(map(_halves, word[:_MOST_LETTERS] or "\0"))
    for first, second in halves:
        total, last = total + (FIRST_WEIGHT + last) * first, second
    return total, halves[0][0], last


@lru_cache(maxsize=1 << 13)
def _halves(letter: str) -> tuple[int, int]:
    return ord(letter) * 40503 >> 3 & _LETTER_MASK | 1, ord(letter) * 30011 >> 5 & _LETTER_MASK | 1


def describe(words: Sequence[str], entries: Iterable[Entry | None], are_numbers: Iterable[bool]) -> Described:
    """The hashes and traits of folded words. As a neighbour each counts as its word, however that is spelled."""
    hashes: list[int] = []
    traits, old_kanji = [], _old_kanji()
    for word, entry, is_number in zip(words, entries, are_numbers, strict=True):
        match = _SCRIPT.fullmatch(word)
        script = (match.lastindex or 1) - 1 if match else 0
        if is_number or word in IN_KANA:
            as_neighbour, tag = pattern_of(word), "数詞"
            stem = as_neighbour + ("漢" if has_kanji_numeral(word) or word in IN_KANA else "")
        else:
            ending = word[-1] if script == _MIXED and word[-1] <= "ゖ" else ""  # some tokenizers keep 勉強する whole
            as_neighbour, tag = (entry.canonical or word, entry.tag) if entry else (word, f"unlisted {script}{ending}")
            # The forms of a verb share it.
            stem = word + "*" if script == _IN_KANJI else kanji_of(word) + "*" if script == _MIXED else word[:2] + "+"
        hashes += map(hash_of, (word, as_neighbour, stem, tag, to_hiragana(word) if script == _IN_KATAKANA else word))
        hashes += (*letters_of(word), 1)
        facts = _UNLISTED
        if entry:
            flags = entry.is_name, entry.names_someone, entry.canonical != "", len(entry.options)
            facts = _ON, entry.level // 3, *flags, not old_kanji.isdisjoint(word)
        traits.append(_traits(script, min(len(word), 8), tag, facts))
    return Described(
        np.array(hashes, float).reshape(-1, HASHES), np.frombuffer(b"".join(traits), np.uint8).reshape(-1, TRAITS)
    )


@cache
def _old_kanji() -> frozenset[str]:
    return frozenset(map(chr, variant_kanji()))


@lru_cache(maxsize=1 << 14)
def _traits(script: int, length: int, tag: str, facts: tuple[int, ...]) -> bytes:
    is_listed, level, *flags = facts
    return _kind(script, tag) + bytes([4 * length, is_listed, level, *[_ON * flag for flag in flags]])


@cache
def _kind(script: int, tag: str) -> bytes:
    return bytes(_ON * is_so for is_so in (*map(script.__eq__, range(_SCRIPTS)), *map(tag.startswith, _CLASSES)))
