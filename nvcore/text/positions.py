"""Where a word stands, as far as that decides how people spell it: 映画を見る, but 食べてみる."""

import re
from enum import IntFlag

AFTER_TE, AFTER_QUOTE, AFTER_NOUN, ELSEWHERE = POSITIONS = range(4)

_POSITION = re.compile("(て|[んい]で)$|(と[はもかで]?|[そこど]う|ああ)$|([々ァ-ー一-鿿0-9０-９A-Za-z])$")


class Where(IntFlag):
    """What the token before a word allows. A spelling is offered only after some of these."""

    TE = 1  # 食べて: an auxiliary verb may follow
    QUOTE = 2  # と: the いう of という may follow
    KANA = 4  # する, その: a formal noun may follow
    NUMBER = 8
    PAUSE = 16  # the start of a text or a clause
    OTHER = 32
    ANY = 63


def position_after(before: str) -> int:
    """By the characters alone, so that it is quick and the same for every tokenizer."""
    match = _POSITION.search(before[-2:])
    return (match.lastindex or 0) - 1 if match else ELSEWHERE
