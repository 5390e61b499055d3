"""Extracts the values from a text as a person would. It shares no code with the engine."""

import re
from fractions import Fraction

DIGITS = "〇一二三四五六七八九"
PLACES = {"十": 10, "百": 100, "千": 1000}
MYRIADS = {"万": 10**4, "億": 10**8, "兆": 10**12}
_FIGURES = r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?"
_ITEM = re.compile(
    r"(?P<model>[A-Za-z]+[0-9]+)"
    r"|(?P<list>(?:[0-9]{2,3},)+[0-9]{3}(?=[条号番]|分コース))"
    r"|(?P<blank>[0-9]*〇(?![〇一-九十])|(?:[○X数何]|ウン|うん)[十百千万]+|(?<=\()[百千万]+(?=.\)))"
    rf"|(?P<number>[一二三四五六七八九](?=[0-9])|(?:{_FIGURES}|[{DIGITS}十百千万億兆])+)"
)
_ATOM = re.compile(f"{_FIGURES}|[{DIGITS}]+|.")
_RANGE_MARKS = ("〜", "-", "から", "か", "、", "ないし")


def value(number):
    total = group = 0
    pending = None
    for atom in _ATOM.findall(number):
        if atom in MYRIADS:
            total, group, pending = total + (group + (pending or 0)) * MYRIADS[atom], 0, None
        elif atom in PLACES:
            group, pending = group + (pending or 1) * PLACES[atom], None
        else:
            pending = Fraction(atom.translate(str.maketrans(DIGITS, "0123456789", ",")))
    return total + group + (pending or 0)


def values_in(text):
    """Numbers by value; models, lists and blanks as written. A range's start borrows the multiplier: 2〜3千."""
    found, previous = [], None
    for item in _ITEM.finditer(text):
        if item["number"] and previous and previous["number"] and text[previous.end() : item.start()] in _RANGE_MARKS:
            lead = re.match(f"([0-9]+|[{DIGITS}])([十百千万億]+)$", item[0])
            if lead and found[-1] < value(lead[1]):
                found[-1] *= value(item[0]) / value(lead[1])
        found.append(value(item[0]) if item["number"] else item[0].replace("ウン", "うん"))
        previous = item
    return found
