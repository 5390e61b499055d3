"""Small tables that ship with the package. `nvcore.training` derives most of them."""

import lzma
from functools import cache
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import marisa_trie
import msgspec

from nvcore.text.keys import reading_key

DATA = Path(__file__).parent.parent / "data"
USAGE_FILE = DATA / "usage.json.xz"
JUMAN_FILE = DATA / "juman.marisa"
VARIANT_KANJI_FILE = DATA / "variant_kanji.txt"
REVIEW_FILE = DATA / "reviewed.tsv"
WRITTEN_FILE = DATA / "written.json.xz"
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
    label: str  # 1: `other` may replace `spelling` anywhere; 0: nowhere; ?: where its sentence allows

    @property
    def is_safe(self) -> bool:
        return self.label == "1"


def reviewed_pairs() -> list[ReviewedPair]:
    rows = (line.split("\t") for line in REVIEW_FILE.read_text("utf-8").splitlines()[1:])
    return [ReviewedPair(*row) for row in rows]


@cache
def usage() -> Usage:
    return msgspec.json.decode(lzma.decompress(USAGE_FILE.read_bytes()), type=Usage)


def juman_entry(lemma: str) -> list[str]:
    """The words that JUMAN's editors say that a dictionary form can be, as their 代表表記."""
    return [word for words in _juman_trie().get(lemma, ()) for word in words.decode().split("\t")]


@cache
def juman() -> dict[str, list[str]]:
    """All the entries, for the builds."""
    return {lemma: juman_entry(lemma) for lemma in sorted(_juman_trie().keys())}


@cache
def _juman_trie() -> marisa_trie.BytesTrie:
    return marisa_trie.BytesTrie().mmap(str(JUMAN_FILE))


@cache
def variant_kanji() -> dict[int, str]:
    """Old and irregular kanji to their standard forms, for `str.translate`."""
    return {ord(pair[0]): pair[1] for pair in VARIANT_KANJI_FILE.read_text("utf-8").split()}


def differ_in_shade(first: str, second: str) -> bool:
    """Whether two kanji share a native reading and differ in meaning (異字同訓): 事故に遭う is not 事故に会う."""
    return (first, second) in _shades()


@cache
def _shades() -> set[tuple[str, ...]]:
    return {pair for kanji in (DATA / "kanji_shades.txt").read_text("utf-8").split() for pair in permutations(kanji, 2)}


def juman_words(spelling: str) -> set[str]:
    """Those of `juman_entry`, without their readings."""
    return {word.partition("/")[0] for word in juman_entry(spelling)}


def written_key(lemma: str, normalized: str, reading: str, pos: tuple[str, ...]) -> str:
    """One spelling of one word. The forms of a verb count together, so that they are spelled alike."""
    return "\t".join((lemma, normalized, reading_key(reading) if pos[4] == "*" else "", word_class(pos)))


def word_class(pos: tuple[str, ...]) -> str:
    """The part of speech, as far as Sudachi can tell it in a sentence."""
    return "名前" if pos[1] == "固有名詞" else pos[0] if pos[4] == "*" else pos[0] + pos[4][:2]


@cache
def written() -> dict[str, list[float]]:
    """How often running text has each `written_key`, at each of the positions."""
    return msgspec.json.decode(lzma.decompress(WRITTEN_FILE.read_bytes()), type=dict[str, list[float]])
