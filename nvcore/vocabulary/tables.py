"""Small tables that ship with the package. `nvstream train --tables` derives all but the review."""

import lzma
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

DATA = Path(__file__).parent.parent / "data"
USAGE_FILE = DATA / "usage.json.xz"
JUMAN_FILE = DATA / "juman.json.xz"
VARIANT_KANJI_FILE = DATA / "variant_kanji.txt"
REVIEW_FILE = DATA / "reviewed.tsv"
AS_A_NAME = ""  # in place of a reading


class Usage(msgspec.Struct):
    """How spellings are used. A level is ten times the base-10 logarithm of occurrences in a billion words."""

    zipf: dict[str, int]  # each spelling's level
    readings: dict[str, dict[str, int]]  # its level under each reading, comparable only within this table
    names: frozenset[str]  # spellings that JUMAN lists as surnames, given names or places
    latin_names: frozenset[str]  # common in English text, but not English words: Debian, Sony
    english_words: frozenset[str]  # common English words that are no names, capitalized: Option, but not Apple


class ReviewedPair(NamedTuple):
    spelling: str
    other: str
    is_safe: bool  # whether `other` may replace `spelling` with no context


def reviewed_pairs() -> list[ReviewedPair]:
    rows = (line.split("\t") for line in REVIEW_FILE.read_text("utf-8").splitlines()[1:])
    return [ReviewedPair(spelling, other, label == "1") for spelling, other, label in rows]


@cache
def usage() -> Usage:
    return msgspec.json.decode(lzma.decompress(USAGE_FILE.read_bytes()), type=Usage)


@cache
def juman() -> dict[str, list[str]]:
    """For each dictionary form, the words that JUMAN's editors say that it can be, as their 代表表記."""
    return msgspec.json.decode(lzma.decompress(JUMAN_FILE.read_bytes()), type=dict[str, list[str]])


@cache
def variant_kanji() -> dict[int, str]:
    """Old and irregular kanji to their standard forms, for `str.translate`."""
    return {ord(pair[0]): pair[1] for pair in VARIANT_KANJI_FILE.read_text("utf-8").split()}
