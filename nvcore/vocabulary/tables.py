"""Small tables that ship with the package, derived by `nvstream train --tables` from data too heavy to install."""

import lzma
from functools import cache
from pathlib import Path

import msgspec

DATA = Path(__file__).parent.parent / "data"
USAGE_FILE = DATA / "usage.json.xz"
VARIANT_KANJI_FILE = DATA / "variant_kanji.txt"


class Usage(msgspec.Struct):
    """How common a spelling is, and which words JUMAN's editors say that it can be."""

    zipf: dict[str, int]  # ten times the base-10 logarithm of occurrences in a billion words
    juman: dict[str, list[str]]  # dictionary form -> its 代表表記
    names: frozenset[str]  # spellings that JUMAN lists as surnames, given names or places
    latin_names: frozenset[str]  # common in English text, but not English words: Debian, Sony
    latin_homographs: frozenset[str]  # both a name and an English word: Python, Apple


@cache
def usage() -> Usage:
    return msgspec.json.decode(lzma.decompress(USAGE_FILE.read_bytes()), type=Usage)


@cache
def variant_kanji() -> dict[int, str]:
    """Old and irregular kanji to their standard forms, for `str.translate`."""
    return {ord(pair[0]): pair[1] for pair in VARIANT_KANJI_FILE.read_text("utf-8").split()}
