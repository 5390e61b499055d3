import pytest
from hypothesis import given
from hypothesis import strategies as st

from nvcore.numbers.numerals import value_of


def in_kanji(value):
    def below_myriad(part):
        digits = zip(f"{part:04}", ("千", "百", "十", ""), strict=True)
        return "".join(
            ("" if d == "1" and place else "〇一二三四五六七八九"[int(d)]) + place for d, place in digits if d != "0"
        )

    parts = ((value // size % 10_000, unit) for unit, size in (("億", 10**8), ("万", 10**4), ("", 1)))
    return "".join(below_myriad(part) + unit for part, unit in parts if part)


@pytest.mark.parametrize(
    ("number", "value"),
    [
        ("七百九", 709),
        ("二〇二六", 2026),
        ("1万2000", 12_000),
        ("12,000", 12_000),
        ("一億二千万", 120_000_000),
        ("〇", 0),
    ],
)
def test_a_number_has_its_value_in_any_notation(number, value):
    assert value_of(number) == value


@pytest.mark.parametrize("number", ["千四五", "二三", "007", "1,23", "万億", "1.5", ""])
def test_a_malformed_padded_or_vague_number_has_no_value(number):
    assert value_of(number) is None


@given(st.integers(1, 10**12 - 1))
def test_kanji_and_grouped_digits_are_read_back(value):
    assert value_of(in_kanji(value)) == value_of(f"{value:,}") == value
