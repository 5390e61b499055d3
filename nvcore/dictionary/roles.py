"""A word's part of speech, and the part that it can play in a run of nouns. Neither needs a tagger at run time."""

import re
from collections.abc import Collection

from nvcore.numbers.counters import is_counter
from nvcore.numbers.numerals import is_number
from nvcore.text.scripts import is_hiragana
from nvcore.text.word_lists import word_list

NOUN = "n"
NUMBER = "d"
FRACTION = "f"  # a counter that の and another number may follow: 三分の一, 第三条の二
NO = "o"
SUFFIX = "s"  # belongs to the word before it: the つ of 一つ, a variation selector
PREFIX = "p"
JOINER = "j"
SEPARATOR = "c"  # only joins numbers: 1,000 and 二、三日
OTHER = "x"

_MORE = "(?:[ndfs]|j[ndf]|(?<=d)cd|(?<=df)od(?:od)*)"
RUNS = re.compile(f"(?:[ndf]{_MORE}++|p[ndf]{_MORE}*+)")

FRACTION_COUNTERS = tuple("分条項号章節款")
_FIXED = {
    **dict.fromkeys(FRACTION_COUNTERS, FRACTION),
    **dict.fromkeys("おご", PREFIX),
    **dict.fromkeys("・-‐−─―ー&=\u200b\u00ad\u2060", JOINER),
    **dict.fromkeys(",.、〜~", SEPARATOR),
    **dict.fromkeys("つ゛゜\u3099\u309a", SUFFIX),
    "の": NO,
    "%": NOUN,
}
_SELECTORS = re.compile("[\ufe00-\ufe0d\U000e0100-\U000e01ef]+")
_FORMAL_NOUNS = frozenset(word_list("formal nouns"))


def tag_of(pos: tuple[str, ...]) -> str:
    """Sudachi's part of speech, as far as it tells what may stand beside the word."""
    if pos[4] != "*":
        return f"{pos[0]} {pos[5][:2].replace('連体', '終止')}"
    if pos[1] == "固有名詞":
        return "地名" if pos[2] == "地名" else "名前"
    if pos[0] == "名詞":
        return "数詞" if pos[1] == "数詞" else f"名詞 {pos[2][:2]}".removesuffix(" 一般").removesuffix(" *")
    return f"{pos[0]} {pos[1]}" if pos[0] in ("助詞", "補助記号") else pos[0]


def role_by_form(word: str) -> str | None:
    """The role that the characters of a folded word decide alone."""
    if word in _FIXED:
        return _FIXED[word]
    if is_number(word):
        return NUMBER
    return SUFFIX if _SELECTORS.fullmatch(word) else None


def role_of_unlisted(word: str) -> str:
    """The role of a folded word that no dictionary lists."""
    return role_by_form(word) or (NOUN if word[:1].isalnum() and not is_hiragana(word) else OTHER)


def role_of_listed(word: str, usual: tuple[str, ...], possible: Collection[tuple[str, ...]]) -> str:
    """The role of a dictionary word, from its usual part of speech and all that it can have."""
    adverbial = usual[0] in ("接続詞", "連体詞", "副詞", "代名詞") or "副詞可能" in usual
    if is_hiragana(word):
        grammatical = any(pos[0] in ("助詞", "助動詞", "副詞") or pos[:2] == ("動詞", "非自立可能") for pos in possible)
        is_noun = len(word) > 1 and word not in _FORMAL_NOUNS and _is_nominal(usual) and not (adverbial or grammatical)
        is_noun = is_noun or word == "なし"
    else:
        is_noun = any(map(_is_nominal, possible)) and not (adverbial and len(word) > 1)
    return role_by_form(word) or (NOUN if is_noun or is_counter(word) else OTHER)


def _is_nominal(pos: tuple[str, ...]) -> bool:
    return pos[0] in ("名詞", "形状詞", "接頭辞", "記号") or pos[1] == "名詞的"
