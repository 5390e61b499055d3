"""Writes a stretch of numbers and counters in standard form. Whether it is a quantity at all, the model decides."""

import re
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

from nvcore.numbers import amounts, counters
from nvcore.numbers.numerals import MAX_NUMBER_LENGTH, MYRIADS, NUMERAL_CHARACTERS, TO_DIGITS, value_of
from nvcore.text.scripts import KATAKANA
from nvcore.text.word_lists import any_of, word_list

NUMERAL = f"[{NUMERAL_CHARACTERS}{amounts.FORMAL_NUMERALS}]"
PREFIXES = ("第", *word_list("eras"))
# 客室数百八十 is cut as 数百, but "hundreds" takes no digit after it.
END_OF_A_NOUN = "数(?=[十百千][一二三四五六七八九])"
RANGE_WORDS = word_list("range words")
IN_KANA = {"ひとり": "1人", "ふたり": "2人", "ひとつ": "1つ", "ふたつ": "2つ", "みっつ": "3つ", "よっつ": "4つ"}

_NUMBER = re.compile(f"((?!四半期){NUMERAL}(?:(?!四半期){NUMERAL}|[,.、・〜~](?={NUMERAL}))*+)")
_FORMAL = re.compile(f"[{amounts.FORMAL_NUMERALS}]")
_SEPARATOR = re.compile("([〜~、・]|,(?![0-9]{3}))")
_MEASURE = re.compile(f"[%倍度{KATAKANA}a-z]|平方|立方")
_MONEY_OR_PEOPLE = re.compile("円|ドル|ユーロ|人|名|件|票")
_JOINS = "[-‐–─―ー,.、・〜~:/]"
_RANGE = f"[ 　]?(?:{any_of('range words', 'alternatives')}|[-‐–─―、,〜~→ 　])[ 　、]?"
# The number goes on to the left: in a model's name (A4百枚), an address (1-5十条) or a blank (○千円).
_CONTINUED = re.compile(f"(?:[A-Za-z○◯●×△□■*?#_.]|{NUMERAL}{_JOINS}?)$")
_CONTINUES = re.compile(f"{_JOINS}?{NUMERAL}|[数何幾余○◯×]")
_VAGUE = re.compile("(?:[何幾云ン]|(?<![一-鿿]{2})数|うん|なん|いく)$")
_RANGE_START = re.compile(f"({NUMERAL}(?:{NUMERAL}|[,.])*+){_RANGE}$")
_ALWAYS_COUNTS = re.compile(
    f"第{NUMERAL}+[条項号章節款](?:の{NUMERAL}+)*|{any_of('eras')}{NUMERAL}+年度?(?:{NUMERAL}+[月日])*"
    f"|(?=.*[百千]){NUMERAL}{{5,}}[^{NUMERAL_CHARACTERS}]+|{END_OF_A_NOUN}.+|{NUMERAL}+丁目|{NUMERAL}*[{amounts.FORMAL_NUMERALS}]{NUMERAL}*円"
)
_POWER, _HEADING = re.compile("[百千]|[十百千][万億]"), re.compile(r"(?:[(\[【〔<:/]|単位[:は、]?)[ 　]?$")
_BLOCK = re.compile("[一二三四五六七八九十]+(?=丁目)|(?<=[東西南北])[一二三四五六七八九十]+(?=条[東西南北]$)")
_ROUND = re.compile("[十百千万]+")

is_numeral = _NUMBER.fullmatch
has_kanji_numeral = re.compile(f"(?![0-9万億兆]){NUMERAL}(?<![0-9][千百])").search
# Most numbers follow none of these, and then the text before them need not be read.
may_continue = re.compile(f"[ -~【〔位○◯●×△□■‐–─―ー、・〜→　何幾云ン数んくらかやとし至は]|{NUMERAL}").match


@lru_cache(maxsize=1 << 12)
def pattern_of(text: str) -> str:
    """The stretch with N for each number, which 三月十日 shares with 4月1日."""
    return _NUMBER.sub("N", IN_KANA.get(text, text))


def may_be_a_word(text: str) -> bool:
    """Digits are always a number, and so are a long count, an article, an era's year, a block and a deed's sum."""
    return bool(has_kanji_numeral(text)) and not _ALWAYS_COUNTS.fullmatch(text)


def standard_form(text: str) -> str | None:
    """None unless each of its numbers can be read, since a date or a score is rewritten whole or not at all."""
    if text.isascii() and text.isdigit() and text[0] != "0" and len(text) <= MAX_NUMBER_LENGTH:  # as most are
        return text
    parts = _NUMBER.split(text)
    written = parts.copy()
    for at in range(1, len(parts), 2):
        left, number, right = written[at - 1 : at + 2]
        is_last = at + 2 == len(parts)
        if right == "点" and not is_last:  # 二点五キロ is a decimal, and 二点三本 two counts
            return None
        counter = written[-1] if right in RANGE_WORDS else right.removesuffix("の")
        if not (form := _form_of(number, counter, left)):
            return None
        if left in RANGE_WORDS and _may_share_multiplier(written[at - 2], number, form):
            return None
        parts[at : at + 2] = form, counters.standard_spelling(right)
    return "".join(parts) if len(parts) > 1 else None


def with_blocks_in_digits(place: str) -> str:
    """An address counts its blocks, though the dictionary lists it whole: 青山一丁目, 札幌市北一条西."""
    return _BLOCK.sub(lambda match: str(value_of(match[0]) or match[0]), place)


def is_piece(before: str, text: str, form: str, after: str) -> bool:
    """Whether the stretch is less than a whole number, so that its standard form would change what a reader sees."""
    parts = _NUMBER.split(text)
    if len(parts) == 1 or (after and _CONTINUES.match(parts[-1] + after)):
        return len(parts) > 1
    if not before:
        return False
    before, number = before + parts[0], parts[1]
    if _CONTINUED.search(before[-2:]) or (number[0] in "十百千万" and _VAGUE.search(before[-4:])):
        return True
    if _POWER.fullmatch(number) and _HEADING.search(before[-4:]):  # the unit of a column: 売上高(百万円)
        return True
    if before[-1] == "数" and _ROUND.fullmatch(number):  # 死者数十人 may be dozens, and 死者数十二人 is not
        return True
    start = _RANGE_START.search(before[-16:])
    return start is not None and _may_share_multiplier(start[1], number, *_NUMBER.split(form)[1:2])


def _may_share_multiplier(first: str, *seconds: str) -> bool:
    value = amounts.amount_of(first)
    return value is None or any(amounts.may_share_multiplier(value, second) for second in seconds)


def _form_of(number: str, counter: str, left: str) -> str | None:
    if _FORMAL.search(number) and not _takes_formal_numerals(number, counter, left):
        return None
    plain = amounts.plain_notation(number, is_measure=bool(_MEASURE.match(counter)))
    if amounts.is_digit_by_digit(plain):
        if counter and left.endswith((*PREFIXES, "年", "月")):  # 昭和四五年 is no "four or five"
            plain = plain.translate(TO_DIGITS)
        elif not counter.startswith(("年", "号", "番地")):
            return None
    if amounts.is_grouped(plain) and _may_be_list(plain, counter, left):
        return None
    if (value := amounts.amount_of(plain)) is None:
        return _form_of_several(plain, counter, left) if counter else None
    if "." in plain and plain[-1].isdigit():
        return plain
    return _counted(plain, int(value), counter, left) if counter else _bare(plain, int(value), left)


def _form_of_several(number: str, counter: str, left: str) -> str | None:
    """A rising range or list whose numbers are each whole: 二、三日 and 1,000〜2,000円, but not 2〜3千円."""
    parts = _SEPARATOR.split(number)
    numbers = parts[::2]
    values: list[Decimal] = [value for each in numbers if (value := amounts.amount_of(each)) and value == int(value)]
    if len(values) < max(len(numbers), 2) or "," in parts:
        return None
    if any(amounts.is_grouped(each) and _may_be_list(each, counter, left) for each in numbers):
        return None
    parts[::2] = forms = [_in_digits(int(value), counter, left) for value in values]
    for (low, high), written, form in zip(pairwise(values), numbers[1:], forms[1:], strict=True):
        if low >= high or amounts.may_share_multiplier(low, written) or amounts.may_share_multiplier(low, form):
            return None
    return "".join(parts)


def _counted(number: str, value: int, counter: str, left: str) -> str:
    if number.isascii() and counter.isascii() and counter != "%":  # 20000Hz is no 2万Hz
        return _ungrouped(number, value)
    if number.isdigit() and value % 10_000 and counters.is_calendar(counter):  # 20240401分 is dated
        return str(value)
    return _in_digits(value, counter, left)


def _bare(number: str, value: int, left: str) -> str:
    if amounts.is_grouped(number):  # 1,234 alone may be a pair
        return _ungrouped(number, value) if number.endswith(",000") else number
    if number.isascii():
        return number
    return amounts.in_myriads(value) if {*number} & MYRIADS.keys() and not left.endswith("第") else str(value)


def _ungrouped(number: str, value: int) -> str:
    return amounts.in_myriads(value) if number.count(",") > 1 else str(value)


def _in_digits(value: int, counter: str, left: str) -> str:
    return str(value) if counters.is_position(counter) or left.endswith("第") else amounts.in_myriads(value)


def _takes_formal_numerals(number: str, counter: str, left: str) -> bool:
    """Outside sums, dates and scores these are other words: 零戦, 参人."""
    if number == "零":
        return "対" in (left, counter) or counter in word_list("counters of a reading")
    return "零" not in number and counter in ("円", "年", "月", "日")


def _may_be_list(grouped: str, counter: str, left: str) -> bool:
    if counters.is_position(counter) or left.endswith("第"):  # articles and rooms take no thousands separator
        return ",0" not in grouped
    return amounts.may_be_list(grouped, is_money=bool(_MONEY_OR_PEOPLE.match(counter)))
