"""What the model knows of a word without its sentence: a few hashes, and a few traits."""

import re
import zlib
from functools import lru_cache
from operator import mul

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
_SCRIPTS = 7
_CLASSES = ("助", "動詞", "形", "名詞", "接尾辞", "接頭辞", "名前", "地名", "数詞", "副詞")
TRAITS = _SCRIPTS + len(_CLASSES) + 8
_ON = 8  # as large as a typical count, so that one scale suits all the inputs


def hash_of(text: str) -> int:
    return zlib.crc32(text.encode()) & _HASH_MASK


def letters_of(text: str) -> tuple[int, int, int]:
    """A hash of each pair of letters, summed, and the halves that pair with a neighbour's letters.

    So the hash of several tokens in a row is a sum, which finds a word that a tokenizer cut up.
    """
    codes = list(map(ord, text[:24])) or [0]
    firsts = [(code * 40503 >> 3 & _LETTER_MASK) | 1 for code in codes]
    lasts = [(code * 30011 >> 5 & _LETTER_MASK) | 1 for code in codes]
    return sum(map(mul, lasts, firsts[1:])) + FIRST_WEIGHT * sum(firsts), firsts[0], lasts[-1]


def describe(word: str, entry: Entry | None, is_number: bool) -> tuple[tuple[int, ...], bytes]:
    """The hashes and traits of a folded word. As a neighbour it counts as its word, however that is spelled."""
    match = _SCRIPT.fullmatch(word)
    script = (match.lastindex or 1) - 1 if match else 0
    tag = entry.tag if entry else f"unlisted {script}"
    if is_number or word in IN_KANA:
        as_neighbour, tag = pattern_of(word), "数詞"
        stem = as_neighbour + ("漢" if has_kanji_numeral(word) or word in IN_KANA else "")
    else:
        as_neighbour = (entry and entry.canonical) or word
        stem = kanji_of(word) + "*" if script in (2, 3) else word[:2] + "+"  # the forms of a verb share it
    sound = to_hiragana(word) if script == 1 else word
    hashes = (*map(hash_of, (word, as_neighbour, stem, tag, sound)), *letters_of(word), 1)
    if not entry:
        return hashes, _traits(script, min(len(word), 8), tag)
    is_old = word != word.translate(variant_kanji())
    facts = entry.level, entry.is_name, entry.names_someone, bool(entry.canonical), len(entry.options), is_old
    return hashes, _traits(script, min(len(word), 8), tag, (_ON, *facts))


@lru_cache(maxsize=1 << 14)
def _traits(script: int, length: int, tag: str, facts: tuple[int, ...] = (0,) * 7) -> bytes:
    is_listed, level, *flags = facts
    scripts = (_ON * (script == each) for each in range(_SCRIPTS))
    classes = (_ON * tag.startswith(each) for each in _CLASSES)
    return bytes([*scripts, *classes, 4 * length, is_listed, level // 3, *(_ON * flag for flag in flags)])
