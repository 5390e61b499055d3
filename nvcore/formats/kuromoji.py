"""What Lucene's Japanese analyzer makes of a term, as far as can be told without running it."""

import lzma
import re
import unicodedata
from functools import cache

from nvcore.dictionary.tables import DATA

WORDS_FILE = DATA / "ipadic.txt.xz"  # `nvcore.training.ipadic` derives it

_is_katakana = re.compile("[ァ-ヺ][ァ-ヺー]{1,63}").fullmatch
_is_one_unknown_word = re.compile("[ｦ-ﾟ]{2,64}|[A-Za-zＡ-Ｚａ-ｚ]{2,64}").fullmatch


def is_whole_word(term: str) -> bool:
    """Whether kuromoji gives the term as one token that is no particle, number or form of a verb."""
    if term in listed_words():
        return term.isalpha()
    return bool(_is_one_unknown_word(term) or (_is_katakana(term) and not _is_compound(term)))


def as_indexed(word: str) -> str:
    """After the width and lower-case filters."""
    return unicodedata.normalize("NFKC", word).lower()


def _is_compound(term: str) -> bool:
    """Whether the dictionary's words add up to the term, so that kuromoji may cut it into them."""
    ends = [0]
    for end in range(2, len(term) + 1):
        if any(end - start > 1 and term[start:end] in listed_words() for start in ends):
            ends.append(end)
    return ends[-1] == len(term)


@cache
def listed_words() -> frozenset[str]:
    return frozenset(lzma.decompress(WORDS_FILE.read_bytes()).decode().split("\n"))
