"""Numerals: the characters of a number, and its value. 二十五, 25 and 2万5000 are numerals, whatever they stand in."""

import re

from nvcore.numbers.counters import is_counter

KANJI_DIGITS = "〇一二三四五六七八九"
_PLACES = {"十": 10, "百": 100, "千": 1000}
MYRIADS = {"兆": 10**12, "億": 10**8, "万": 10**4}
UNIT_CHARACTERS = "".join([*_PLACES, *MYRIADS])
NUMERAL_CHARACTERS = "0123456789" + KANJI_DIGITS + UNIT_CHARACTERS
MAX_NUMBER_LENGTH = 32
TO_DIGITS = str.maketrans(KANJI_DIGITS, "0123456789")

_NUMERAL = f"(?!四半期)[{NUMERAL_CHARACTERS}]"
_NUMBER = re.compile(f"{_NUMERAL}(?:{_NUMERAL}|[,.、・〜~](?={_NUMERAL}))*+")
_COUNTED = re.compile(f"第?{_NUMBER.pattern}(.*)|第", re.DOTALL)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+")
_BELOW_MYRIAD = re.compile("(?:([1-9]?)(千))?(?:([1-9]?)(百))?(?:([1-9]?)(十))?([1-9]?)")
_BY_MYRIAD = re.compile("(?:([^兆億万]+)(兆))?(?:([^兆億万]+)(億))?(?:([^兆億万]+)(万))?([^兆億万]*)")

has_numeral = re.compile(f"[{NUMERAL_CHARACTERS}]").search
is_number = _NUMBER.fullmatch


def is_counted_number(term: str) -> bool:
    """Whether the term is a number and at most its counter: 第二, 十八条."""
    match = _COUNTED.fullmatch(term)
    return match is not None and (not match[1] or is_counter(match[1]))


def value_of(number: str) -> int | None:
    """The value of a whole number in any notation, or None if it is malformed (千四五) or padded (007)."""
    if not 0 < len(number) <= MAX_NUMBER_LENGTH:
        return None
    groups = _BY_MYRIAD.fullmatch(number)
    if not groups:
        return None
    if groups[7] == number:
        return _plain_value(number)
    total = 0
    for digits, unit in ((groups[1], groups[2]), (groups[3], groups[4]), (groups[5], groups[6]), (groups[7], "")):
        if digits:
            value = _plain_value(digits)
            if value is None or value >= 10_000:
                return None
            total += value * MYRIADS.get(unit, 1)
    return total


def _plain_value(number: str) -> int | None:
    digits = number.translate(TO_DIGITS)
    if _GROUPED.fullmatch(number):
        return int(number.replace(",", ""))
    if digits.isascii() and digits.isdigit():
        # 二三 means "two or three"; digit by digit, kanji spell a number only as in 二〇 or 一九八四.
        vague = digits != number and len(number) in (2, 3) and "〇" not in number
        return None if vague or (digits[0] == "0" and len(digits) > 1) else int(digits)
    places = _BELOW_MYRIAD.fullmatch(digits)
    if not places:
        return None
    return int(places[7] or 0) + sum(
        int(places[at] or 1) * _PLACES[places[at + 1]] for at in (1, 3, 5) if places[at + 1]
    )


def numbers_in(text: str) -> list[int | str]:
    """Each number of the text: its value, or its spelling where it has no plain value."""
    return [spelling if (value := value_of(spelling)) is None else value for spelling in _NUMBER.findall(text)]
