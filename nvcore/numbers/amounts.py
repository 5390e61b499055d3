"""Reads a spelling that can be only one number, and writes a value in its standard form."""

import re
from decimal import Decimal
from itertools import pairwise

from nvcore.numbers.numerals import KANJI_DIGITS, MAX_NUMBER_LENGTH, MYRIADS, TO_DIGITS, UNIT_CHARACTERS, value_of

FORMAL_NUMERALS = "零壱弐参伍拾佰阡仟萬廿"
_FROM_FORMAL = str.maketrans(dict(zip(FORMAL_NUMERALS, [*"0一二三五十百千千万", "二十"], strict=True)))
_MILLION = 10**6
_MULTIPLIERS = {"千": 10**3, "百万": 10**6, "千万": 10**7, **MYRIADS}

# Two numbers that met (週一800円, PS5十台), or one with a blank in it (202〇年).
_FUSED = re.compile(f"[0-9][{KANJI_DIGITS}十]|[{KANJI_DIGITS}十][0-9]")
_SCALED = re.compile(rf"((?:0|[1-9][0-9]*)\.[0-9]+|[1-9][0-9]{{0,2}}(?:,[0-9]{{3}})+)({'|'.join(_MULTIPLIERS)})")
_DECIMAL = re.compile(r"(?:0|[1-9][0-9]*)\.[0-9]+")
_KANJI_DECIMAL = re.compile(f"([{KANJI_DIGITS}十百千0]+)・([{KANJI_DIGITS}]+)([万億兆]?)")
_KANJI_GROUPED = re.compile(f"[{KANJI_DIGITS}]{{1,3}}(?:[、,][{KANJI_DIGITS}]{{3}})+[万億兆]?")
_THOUSANDS_AND_DIGITS = re.compile("(?<![0-9])([1-9])千([1-9][0-9]{2})(?![0-9])")
_UNIT = re.compile(f"[{UNIT_CHARACTERS}]")

is_grouped = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+").fullmatch
is_digit_by_digit = re.compile(f"[{KANJI_DIGITS[1:]}]{{2,}}").fullmatch


def plain_notation(number: str, is_measure: bool) -> str:
    """The number without the habits of deeds and newspapers: 壱萬, 一、五〇〇, and in a measure 三・五."""
    number = number.translate(_FROM_FORMAL)
    if _KANJI_GROUPED.fullmatch(number):
        return number.translate(TO_DIGITS).replace("、", ",")
    if is_measure and (decimal := _KANJI_DECIMAL.fullmatch(number)):
        whole, fraction = value_of(decimal[1].translate(TO_DIGITS)), decimal[2].translate(TO_DIGITS)
        if whole is not None and (whole == 0 or fraction != str(whole + 1)):  # 二・三倍 may be "two or three times"
            return f"{whole}.{fraction}{decimal[3]}"
    return number


def amount_of(number: str) -> Decimal | None:
    """The value, if the spelling is surely one whole number. A leading 〇 is a blank to fill in."""
    if len(number) > MAX_NUMBER_LENGTH or number.startswith(("〇", "0万")) or _FUSED.search(number):
        return None
    if _DECIMAL.fullmatch(number):
        return Decimal(number)
    if scaled := _SCALED.fullmatch(number):
        amount = Decimal(scaled[1].replace(",", "")) * _MULTIPLIERS[scaled[2]]
        return Decimal(int(amount)) if amount == int(amount) and amount < 10**16 else None
    value = value_of(_THOUSANDS_AND_DIGITS.sub(r"\1\2", number) if "千" in number else number)
    return None if value is None else Decimal(value)


def may_be_list(grouped: str, is_money: bool) -> bool:
    """Whether the commas may part numbers of like size (60,120分) rather than thousands."""
    groups = grouped.split(",")
    if any(group[0] == "0" for group in groups):
        return False
    steps = list(pairwise(map(int, groups)))
    if is_money:  # most prices of six digits rise from the first group to the second
        return all(0 < high - low < 3 or (low < high and low % 50 == high % 50 == 0) for low, high in steps)
    return all(low < high * 2 and high <= low * 4 for low, high in steps)


def may_share_multiplier(first: Decimal, second: str) -> bool:
    """Whether a unit of the second number may belong to the first as well: 2〜3千, 二十から三十万."""
    whole = amount_of(second)
    coefficients = (amount_of(second[: unit.start()] or "1") for unit in _UNIT.finditer(second))
    return whole is not None and first * 10 < whole and any(each and first <= each * 10 for each in coefficients)


def in_myriads(value: int) -> str:
    """2万 and 1092万9500, but 25000."""
    is_round = value % 10_000 == 0
    if not (0 < value < 10**16 and (is_round or value >= _MILLION)):
        return str(value)
    sizes = {**MYRIADS, "": 1}
    return "".join(f"{count}{unit}" for unit, size in sizes.items() if (count := value // size % 10_000))


def in_kanji(value: int) -> str:
    """For a value from 1 to 9999."""
    digits = zip(map(int, f"{value:04}"), ("千", "百", "十", ""), strict=True)
    return "".join(("" if digit == 1 and place else KANJI_DIGITS[digit]) + place for digit, place in digits if digit)
