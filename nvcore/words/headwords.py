"""Corrections to Sudachi's normalized forms. They ship with the package; `nvcore.training.keys` makes them."""

import lzma
from functools import cache

import msgspec

from nvcore.dictionary.tables import DATA

HEADWORDS_FILE = DATA / "headwords.json.xz"


class Headwords(msgspec.Struct):
    """Each table is by the word's class, a space, and its headword, which is Sudachi's normalized form."""

    apart: dict[str, dict[str, str]]  # spellings that Sudachi files under it, with the other word that they are
    joined: dict[str, str]  # the headword that stands for it, and for all others of the same word
    parts: dict[str, list[tuple[str, str]]]  # for a compound that Sudachi leaves whole: each part's class and spelling

    def corrected(self, word_class: str, lemma: str, headword: str) -> str:
        if others := self.apart.get(f"{word_class} {headword}"):
            headword = others.get(lemma, headword)
        return self.joined.get(f"{word_class} {headword}", headword)


@cache
def shipped_headwords() -> Headwords:
    return msgspec.json.decode(lzma.decompress(HEADWORDS_FILE.read_bytes()), type=Headwords)
