"""Where a word stands, as far as that decides how people spell it: 映画を見る, but 食べてみる."""

import re

AFTER_TE, AFTER_QUOTE, AFTER_NOUN, ELSEWHERE = POSITIONS = range(4)

_POSITION = re.compile("(て|[んい]で)$|(と[はもかで]?|[そこど]う|ああ)$|([々ァ-ー一-鿿0-9０-９A-Za-z])$")


def position_after(before: str) -> int:
    """By the characters alone, so that it is quick and the same for every tokenizer."""
    match = _POSITION.search(before[-2:])
    return (match.lastindex or 0) - 1 if match else ELSEWHERE
