"""Corrections to Sudachi's normalized forms. They ship with the package; `nvcore.training.keys` makes them."""

import lzma
import re
from functools import cache

import msgspec

from nvcore.dictionary.tables import DATA
from nvcore.text.keys import MIN_LOOSE_KATAKANA, loanword_key, sound_key

HEADWORDS_FILE = DATA / "headwords.json.xz"
SHORTEST_LOANWORD = 4  # in shorter ones a single mark tells two words apart

_WRITTEN_VOWEL = re.compile(  # as in テエブル
    "(?<=[カサタナハマヤラワガザダバパャ])ア|(?<=[キシチニヒミリギジビピ])イ"
    "|(?<=[ケセテネヘメレゲゼデベペ])エ|(?<=[コソトノホモロゴゾドボポョ])オ"
)


class Headwords(msgspec.Struct):
    """Each table is by the word's class, a space, and its headword, which is Sudachi's normalized form."""

    apart: dict[str, dict[str, str]]  # spellings that Sudachi files under it, with the other word that they are
    joined: dict[str, str]  # the headword that stands for it, and for all others of the same word
    parts: dict[str, list[tuple[str, str]]]  # for a compound that Sudachi leaves whole: each part's class and spelling
    loanwords: dict[str, str]  # by `sound_of_loanword` alone, for the spellings that Sudachi lacks
    in_text: dict[str, tuple[str, str]]  # by spelling: its usual class and headword, if Sudachi misreads it alone

    def parted(self, word_class: str, lemma: str, headword: str) -> str:
        others = self.apart.get(f"{word_class} {headword}")
        return others.get(lemma, headword) if others else headword

    def corrected(self, word_class: str, lemma: str, headword: str) -> str:
        headword = self.parted(word_class, lemma, headword)
        return self.joined.get(f"{word_class} {headword}", headword)


def sound_of_loanword(katakana: str) -> str:
    """What the spellings of a loanword share. The longer it is, the more of its sounds may vary."""
    loose = sound_key(katakana)
    return loanword_key(loose if len(loose) >= MIN_LOOSE_KATAKANA else _WRITTEN_VOWEL.sub("ー", katakana))


@cache
def shipped_headwords() -> Headwords:
    return msgspec.json.decode(lzma.decompress(HEADWORDS_FILE.read_bytes()), type=Headwords)
