"""One letter for each token, by which `nvcore.lookup.joining` finds the tokens that are one term."""

import re
from functools import lru_cache
from itertools import product

from nvcore.dictionary.builtin import Entry
from nvcore.dictionary.roles import FRACTION_COUNTERS, NOUN, role_of_unlisted
from nvcore.numbers import counters
from nvcore.numbers.quantities import END_OF_A_NOUN, IN_KANA, NUMERAL, PREFIXES, RANGE_WORDS, pattern_of
from nvcore.text.positions import Where
from nvcore.text.scripts import has_kanji, is_katakana
from nvcore.text.word_lists import word_list

# d: a few digits, which alone are always in standard form; D: any other numeral; E: a numeral with its counter;
# F: the same, if の and a number may follow (三分, 第三条); G: a numeral that a tokenizer left on other words.
NUMBER_ROLES = b"dDEF"
GLUED = ord("G")

_FIXED = {
    **dict.fromkeys([*PREFIXES, *word_list("vague multiples")], "p"),
    **dict.fromkeys(FRACTION_COUNTERS, "f"),
    **dict.fromkeys([*RANGE_WORDS, *".、〜~対"], "l"),  # links two numbers
    **dict.fromkeys("-‐–─―ー", "h"),
    **dict.fromkeys("=&", "i"),  # joins katakana
    **dict.fromkeys("々ゝゞヽヾ゛゜\u3099\u309a\u200b\u00ad\u2060", "m"),  # a mark that belongs to the token before it
    **dict.fromkeys(map("".join, product("えけげせてべめれ", "るれ")), "e"),  # may end a verb that was cut: 問合/せる
    "の": "o",
    ",": "g",
    "・": "j",
}
_PREFIX = f"(?:{'|'.join(PREFIXES)})?"
_NUMBER = re.compile(f"(?:{_PREFIX}|[東西南北]|{END_OF_A_NOUN}){NUMERAL}").match
_COUNTED = re.compile(f"数?{_PREFIX}N(.*)", re.DOTALL).fullmatch
_LINK = re.compile(f"(?:の|対|{'|'.join(RANGE_WORDS)})?N")
_BLOCK = re.compile(f"^[東西南北]{NUMERAL}+条[東西南北]?")  # listed as a name, though an address counts it
_HAS_NUMERAL = re.compile(NUMERAL).search
_SELECTORS = re.compile("[\ufe00-\ufe0d\U000e0100-\U000e01ef]+").fullmatch
_VAGUE = word_list("vague numerals")
_NO_MODIFIERS = ("名詞", "接尾辞", "動詞 連用")
_WHERE = {name: where.value for name, where in Where.__members__.items()}
# A lone で is mostly "by" or "at". Only a token that no dictionary lists is a verb with its て.
_ALLOWS = re.compile(
    r"(?P<TE>\Aて|[っしいんべえけせめれみきち][てで])\Z|(?P<QUOTE>\Aと|\A[そこど]う)\Z|(?P<KANA>[ぁ-ゖ]\Z)|(?P<PAUSE>\W\Z)"
)


def role_in_runs(word: str, entry: Entry | None) -> int:
    """For a folded word."""
    return ord(_FIXED.get(word) or _as_number(word) or _as_word(word, entry))


def is_quantity(term: str) -> bool:
    """Whether a folded term is nothing but numbers, their counters and what links them."""
    return term in IN_KANA or _as_number(term) is not None


def allows_after(word: str, entry: Entry | None, is_number: bool) -> int:
    if is_number or word in _VAGUE:
        return _WHERE["NUMBER"]
    if word[-1:] > "ゖ" and word[-1].isalnum():
        return _WHERE["OTHER"]
    if entry and has_kanji(word) and entry.tag.startswith(_NO_MODIFIERS):  # 時 is a suffix in 読み込み時
        return _WHERE["OTHER"]
    match = _ALLOWS.search(word[-3:])
    where = match.lastgroup or "" if match else "OTHER"
    return _WHERE["KANA" if where == "TE" and entry and len(word) > 1 else where]


def _as_number(word: str) -> str | None:
    return _read_as_number(word) if _NUMBER(word) else None


@lru_cache(maxsize=1 << 12)
def _read_as_number(word: str) -> str | None:
    if not (counted := _COUNTED(pattern_of(_BLOCK.sub("1条", word)))):
        return None
    if not (counter := counted[1]):
        return "d" if word.isascii() and len(word) < 5 else "D"
    if all(map(counters.is_counter, filter(None, _LINK.split(counter)))):
        return "F" if counter[-1] in FRACTION_COUNTERS else "E"
    return None


def _as_word(word: str, entry: Entry | None) -> str:
    is_counter = counters.is_listed(word) or (entry is not None and entry.counts)
    if not (entry or word.isascii()) and _HAS_NUMERAL(word):
        return "G"
    if is_katakana(word):
        return "q" if is_counter else "k"
    if is_counter:
        return "c"
    if word.isascii():
        return "a" if word.isalnum() else "x"
    if (entry.role if entry else role_of_unlisted(word)) != NOUN:
        return "m" if _SELECTORS(word) else "x"
    # A longer word may hold this one and spell it otherwise.
    is_marked = entry and has_kanji(word) and (entry.canonical or entry.stem)
    return "N" if is_marked else "n"
