"""Where two words differ."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from nvcore.text.scripts import is_katakana

_KATAKANA = "".join(map(chr, range(ord("ァ"), ord("ヺ") + 1))) + "ー"


class Difference(NamedTuple):
    """The first word is `before + left + after`, and the second `before + right + after`."""

    before: str
    left: str
    right: str
    after: str


def difference(first: str, second: str) -> Difference:
    start = Prefix.similarity(first, second)
    shared_end = Postfix.similarity(first[start:], second[start:])
    first_end, second_end = len(first) - shared_end, len(second) - shared_end
    return Difference(first[:start], first[start:first_end], second[start:second_end], first[first_end:])


def differing_words(first: Sequence[str], second: Sequence[str]) -> tuple[str, str]:
    """The differing parts of two segmented terms, widened until they start and end with a word in both."""
    texts = "".join(first), "".join(second)
    part = difference(*texts)
    cuts, size = (_cuts(first), _cuts(second)), len(texts[0])
    start = max(at for at in cuts[0] & cuts[1] if at <= len(part.before))
    shift = len(texts[1]) - size
    tail = size - min(at for at in cuts[0] if at + shift in cuts[1] and size - at <= len(part.after))
    return texts[0][start : len(texts[0]) - tail], texts[1][start : len(texts[1]) - tail]


def katakana_around(part: Difference) -> tuple[str, str] | None:
    """The two stretches of katakana that hold the difference, if it lies within katakana."""
    before = part.before[len(part.before.rstrip(_KATAKANA)) :]
    after = part.after[: len(part.after) - len(part.after.lstrip(_KATAKANA))]
    first, second = before + part.left + after, before + part.right + after
    return (first, second) if is_katakana(first) and is_katakana(second) else None


def _cuts(words: Sequence[str]) -> set[int]:
    return set(accumulate(map(len, words), initial=0))
