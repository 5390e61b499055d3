"""Finds the numbers of a term, each with its counter, and the form that it would take as a quantity."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import NamedTuple

from nvcore.text import amounts, counters
from nvcore.text.numerals import MYRIADS, NUMERAL_CHARACTERS, TO_DIGITS, is_counted_number
from nvcore.text.scripts import KANJI, KATAKANA

NUMERAL = f"[{NUMERAL_CHARACTERS}{amounts.FORMAL_NUMERALS}]"
_NUMBER = re.compile(f"(?!四半期){NUMERAL}(?:(?!四半期){NUMERAL}|[,.、・〜~](?={NUMERAL}))*+")
_FORMAL = re.compile(f"[{amounts.FORMAL_NUMERALS}]")
_SEPARATOR = re.compile("([〜~、・]|,(?![0-9]{3}))")
# An address counts its blocks, though the dictionary lists each as a name.
_BLOCK = re.compile("丁目|番町|条(?=[東西南北](?:$|[0-9一二三四五六七八九十]))|条通")
_COMPASS = tuple("東西南北")
_AFTER_BARE_NUMBER = re.compile("$|[第のイロハ―]|以[上下内]|未満|程度|[及又並若]|[中各]")
_DATE = re.compile(f"{NUMERAL}+月{NUMERAL}+日")  # 四月一日 is listed, as a surname
_SPELLED_OUT = re.compile(f"(?:第|明治|大正|昭和|平成|令和|{NUMERAL}[年月])$")  # 昭和四五年 is no "four or five"
_MEASURE = re.compile(f"[%倍度{KATAKANA}a-z]|平方|立方")
_MONEY_OR_PEOPLE = re.compile("円|ドル|ユーロ|人|名|件|票")
_NOUN = re.compile(f"[{KANJI}{KATAKANA}]")
_COUNT_OF_THINGS = re.compile("[二三四五六七八九十]+")  # 一ユーザー is "a mere user"
_LOOK_BACK = 24


class Span(NamedTuple):
    """Offsets count characters of the term, and `end` is that of the counter."""

    start: int
    end: int
    number: str
    counter: str
    value: Decimal  # of the first number, if there are several
    form: str

    @property
    def written(self) -> str:
        return self.number + self.counter


class SpanFinder:
    def __init__(self, only_round_myriads: bool) -> None:
        self._only_round = only_round_myriads

    def __call__(self, pieces: Sequence[str]) -> Iterator[Span]:
        """The numbers that lie in no word, and that would be written otherwise."""
        text, ends = "".join(pieces), list(accumulate(map(len, pieces)))
        cuts = {0, *ends}
        in_words = {
            at
            for piece, end in zip(pieces, ends, strict=True)
            if _is_word(piece)
            for at in range(end - len(piece), end)
        }
        for match in _NUMBER.finditer(text):
            (start, end), number = match.span(), match[0]
            left = text[max(start - _LOOK_BACK, 0) : start]
            if (block := _BLOCK.match(text, end)) and (block[0] != "条" or left.endswith(_COMPASS)):
                counter = block[0].removesuffix("通")
            else:
                counter = _counter_at(text, end, cuts, left.endswith("第"))
                is_miscut = start in cuts and len(counter) > 1 and counters.is_counter(counter)  # 二/十平/方メートル
                if not (is_miscut or in_words.isdisjoint(range(start, end))):
                    continue
            end += len(counter)
            if found := self._read(number, counter, left, text[end : end + 2]):
                span = Span(start, end, number, counter, found[0], found[1] + counters.standard_spelling(counter))
                if span.form != span.written:
                    yield span

    def _read(self, number: str, counter: str, left: str, right: str) -> tuple[Decimal, str] | None:
        if _FORMAL.search(number) and not _takes_formal_numerals(number, counter):
            return None
        plain = amounts.plain_notation(number, is_measure=bool(_MEASURE.match(counter)))
        if amounts.is_digit_by_digit(plain):
            if _SPELLED_OUT.search(left) and counter:
                plain = plain.translate(TO_DIGITS)
            elif not counter.startswith(("年", "号", "番地")):
                return None
        if amounts.is_grouped(plain) and _may_be_list(plain, counter, left):
            return None
        if (value := amounts.amount_of(plain)) is None:
            return self._read_several(plain, counter, left) if counter else None
        if "." in plain and plain[-1].isdigit():
            return value, plain
        form = (
            self._counted(plain, int(value), counter, left) if counter else self._bare(plain, int(value), left, right)
        )
        return (value, form) if form else None

    def _read_several(self, number: str, counter: str, left: str) -> tuple[Decimal, str] | None:
        """A rising range or list whose numbers are each whole: 二、三日 and 1,000〜2,000円, but not 2〜3千円."""
        parts = _SEPARATOR.split(number)
        numbers = parts[::2]
        values = [value for each in numbers if (value := amounts.amount_of(each)) and value == int(value)]
        if len(values) < max(len(numbers), 2) or (left.endswith("第") and not counters.is_position(counter)):
            return None
        if any(amounts.is_grouped(each) and _may_be_list(each, counter, left) for each in numbers):
            return None
        parts[::2] = forms = [self._in_digits(int(value), counter, left) for value in values]
        for (low, high), written, form in zip(pairwise(values), numbers[1:], forms[1:], strict=True):
            if low >= high or amounts.may_share_multiplier(low, written) or amounts.may_share_multiplier(low, form):
                return None
        return None if "," in parts or counter[0] == "つ" else (values[0], "".join(parts))

    def _counted(self, number: str, value: int, counter: str, left: str) -> str | None:
        in_kanji = {"つ": 9, "人": 2}.get(counter[0], 99 if counter == "番町" else 0)
        if 0 < value <= in_kanji and not left.endswith("第"):
            return amounts.in_kanji(value)
        if number.isascii() and (counter.isascii() and counter != "%"):  # 20000Hz is no 2万Hz
            return self._ungrouped(number, value)
        if number.isdigit() and value % 10_000 and counters.is_calendar(counter):  # 20240401分 is dated
            return str(value)
        return self._in_digits(value, counter, left)

    def _bare(self, number: str, value: int, left: str, right: str) -> str | None:
        if left.endswith("第"):
            if 0 < value < 10 and (not right or _NOUN.match(right)):
                return amounts.in_kanji(value)
            return None if right else str(value)
        if amounts.is_grouped(number):  # 1,234 alone may be a pair
            return self._ungrouped(number, value) if right[:1].isalpha() or number.endswith(",000") else None
        if number.isascii() or not _AFTER_BARE_NUMBER.match(right):
            return None
        return amounts.in_myriads(value, self._only_round) if {*number} & MYRIADS.keys() else str(value)

    def _ungrouped(self, number: str, value: int) -> str:
        is_long = number.count(",") > 1 and not self._only_round
        return amounts.in_myriads(value) if is_long else str(value)

    def _in_digits(self, value: int, counter: str, left: str) -> str:
        is_label = counters.is_position(counter) or left.endswith("第")
        return str(value) if is_label else amounts.in_myriads(value, self._only_round)


def _is_word(piece: str) -> bool:
    """A cut may part a number anywhere (第二/十八条), so a piece that is itself a counted number proves nothing."""
    if piece.isascii() or not _NUMBER.search(piece) or _DATE.fullmatch(piece):
        return False
    return not (is_counted_number(amounts.plain_notation(piece, is_measure=False)) or counters.is_counter(piece))


def _counter_at(text: str, start: int, cuts: set[int], is_ordinal: bool) -> str:
    """The longest counter that ends where a word does."""
    ends = [end for end in range(start + counters.MAX_COUNTER_LENGTH, start, -1) if end in cuts]
    for end in ends:
        if counters.is_counter(text[start:end]):
            return text[start:end]
    word = text[start : ends[-1]] if ends else ""
    if counters.counts_in_compounds(word) and _NOUN.match(text, start + 1) and _NOUN.match(text, start + 2):
        return word
    if is_ordinal and counters.counts_after_ordinal(word):
        return word
    is_plain_count = _COUNT_OF_THINGS.fullmatch(text, 0, start) and counters.is_common_loanword(word)
    return word if is_plain_count or (word and counters.may_count(word)) else ""


def _takes_formal_numerals(number: str, counter: str) -> bool:
    """Outside sums and dates these are other words: 零戦, 参人."""
    if number == "零":
        return counter in ("円", "時", "点", "度", "歳", "分", "%", "パーセント")
    return "零" not in number and counter in ("円", "年", "月", "日")


def _may_be_list(grouped: str, counter: str, left: str) -> bool:
    if counters.is_position(counter) or left.endswith("第"):  # articles and rooms take no thousands separator
        return ",0" not in grouped
    return amounts.may_be_list(grouped, is_money=bool(_MONEY_OR_PEOPLE.match(counter)))
