"""Learns from labelled pairs which substitutions make variants.

A pattern is the differing part of a variant pair, as in the paper, but may be longer than one character. A few
thousand labels cannot show every letter and digit, so several examples of a closed family bring in the rest of it.
"""

import string
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple, Self

from nvcore.dictionary.tables import variant_kanji
from nvcore.numbers.numerals import KANJI_DIGITS
from nvcore.pairs.difference import difference
from nvcore.text.folding import fold
from nvcore.text.scripts import to_katakana

EXAMPLES_FOR_A_FAMILY = 2

_FULL_WIDTH_DIGITS = "０１２３４５６７８９"


class Pattern(NamedTuple):
    """Either side may stand for the other. The shorter may be empty."""

    longer: str
    shorter: str

    @classmethod
    def of(cls, one: str, other: str) -> Self:
        return cls(*sorted((one, other), key=lambda side: (-len(side), side)))

    def __str__(self) -> str:
        return f"{self.longer}/{self.shorter}"


def learn_patterns(variants: Iterable[tuple[str, str]]) -> set[Pattern]:
    """The patterns of these pairs, each of which is one word in two notations."""
    differences = (difference(a, b) for a, b in variants if a != b)
    seen = {Pattern.of(found.left, found.right) for found in differences}
    patterns = set(seen)
    for pairs in _families():
        family = {Pattern.of(*pair) for pair in pairs if pair[0] != pair[1]}
        if len(family & seen) >= EXAMPLES_FOR_A_FAMILY:
            patterns |= family
    return patterns


def _families() -> Iterator[Iterable[tuple[str, str]]]:
    yield zip(string.ascii_lowercase, string.ascii_uppercase, strict=True)
    yield ((character, fold(character)) for character in _characters("！", "ﾝ"))
    digits = zip(string.digits, _FULL_WIDTH_DIGITS, KANJI_DIGITS, strict=True)
    yield (pair for forms in digits for pair in combinations(forms, 2))
    yield ((kana, to_katakana(kana)) for kana in _characters("ぁ", "ゖ"))
    yield zip(
        "ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ", "あいうえおつやゆよわアイウエオツヤユヨワカケ", strict=True
    )
    yield zip(("ヴァ", "ヴィ", "ヴ", "ヴェ", "ヴォ"), "バビブベボ", strict=True)
    yield ((chr(old), standard) for old, standard in variant_kanji().items())


def _characters(first: str, last: str) -> Iterator[str]:
    return map(chr, range(ord(first), ord(last) + 1))
