"""Derives the list of words that kuromoji keeps whole. Run `python -m nvcore.training.ipadic` to rewrite it."""

import lzma
from pathlib import Path

import ipadic
import MeCab

from nvcore.formats.kuromoji import WORDS_FILE
from nvcore.training.mecab import read_dictionary

_UNINFLECTED = ("名詞", "副詞")
_GRAMMATICAL = ("非自立", "接尾", "数", "代名詞", "特殊")


def whole_words() -> list[str]:
    """IPAdic's nouns and adverbs that, standing alone as a query or a synonym does, are analysed as such."""
    tagger = MeCab.Tagger(ipadic.MECAB_ARGS)

    def is_whole(word: str) -> bool:
        surface, _, features = tagger.parse(word).partition("\t")
        word_class, subclass = features.split(",")[:2]
        return surface == word and word_class in _UNINFLECTED and subclass not in _GRAMMATICAL

    rows = read_dictionary(Path(ipadic.DICDIR, "sys.dic"))
    return sorted(filter(is_whole, {row.key for row in rows if row.feature.startswith(_UNINFLECTED)}))


if __name__ == "__main__":
    WORDS_FILE.write_bytes(lzma.compress("\n".join(whole_words()).encode()))
