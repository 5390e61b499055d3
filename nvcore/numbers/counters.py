"""Counters: the words whose presence after a numeral shows that it counts something."""

import re
from functools import lru_cache

from nvcore.text.scripts import has_kanji
from nvcore.text.sudachi import core_analyzer
from nvcore.text.word_lists import word_list

MAX_COUNTER_LENGTH = 12

_POSITIONS = frozenset(word_list("position counters"))
_LISTED = _POSITIONS.union(word_list("amount counters"), word_list("Latin units"))
_CALENDAR = re.compile("[年月日時週分秒]|か[月年]")
_KA = re.compile("^([数何]?)[かカヵケヶ箇個](?=[月所国年条日])")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_DERIVED = re.compile("(.+)[目間分末]")  # 回目, 日間, 人分, 月末

has_ka = _KA.match


def standard_spelling(counter: str) -> str:
    return "階建て" if counter == "階建" else _KA.sub(r"\1か", counter)


def standard_counter(word: str) -> str | None:
    """か月 for ヶ月 and its like. 箇所 is also a word of its own, so it waits for a number."""
    counter = word.lstrip("数何")
    return standard_spelling(word) if _KA.match(word) and word[0] not in "箇個" and is_counter(counter) else None


def is_listed(word: str) -> bool:
    """Whether it is one of the counters that need no dictionary."""
    return word in _LISTED


@lru_cache(maxsize=1 << 14)
def is_counter(word: str) -> bool:
    """Whether a numeral before this word is a count, unless the two are a word of their own."""
    word = standard_spelling(word)
    if is_listed(word) or (len(word) == 2 and _KA.match(word)):
        return True
    if not 1 < len(word) <= MAX_COUNTER_LENGTH or word.isascii():
        return False
    if (derived := _DERIVED.fullmatch(word)) and word != "部分" and is_counter(derived[1]):
        return _CALENDAR.match(word) is not None or word[-1] in "目分"
    return may_count(word) and (is_counter(word[0]) or not has_kanji(word[-1]))  # 回戦, キロ, but not 角形


@lru_cache(maxsize=1 << 14)
def may_count(word: str) -> bool:
    """Whether Sudachi knows the word as a counter."""
    return not _HIRAGANA.search(word) and any("助数詞" in entry.pos[2] for entry in core_analyzer().lookup(word))


def is_position(counter: str) -> bool:
    return counter in _POSITIONS or counter.endswith("目") or counter.startswith(("号", "番"))


def is_calendar(counter: str) -> bool:
    return _CALENDAR.match(standard_spelling(counter)) is not None
