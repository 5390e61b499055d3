"""Sudachi's parts of speech as the tags of Universal Dependencies."""

from functools import cache

CONTENT_TAGS = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"})
COMMON, NAME = "名詞", "名前"

Pos = tuple[str, ...]

# The longest start of a part of speech that is listed decides. Spaces and punctuation have no tag.
_TAGS = {
    "名詞": "NOUN",
    "名詞-固有名詞": "PROPN",
    "名詞-数詞": "NUM",
    "名詞-助動詞語幹": "AUX",
    "代名詞": "PRON",
    "形状詞": "ADJ",
    "形状詞-助動詞語幹": "AUX",
    "連体詞": "DET",
    "副詞": "ADV",
    "接続詞": "CCONJ",
    "感動詞": "INTJ",
    "動詞": "VERB",
    "形容詞": "ADJ",
    "助動詞": "AUX",
    "助詞": "ADP",
    "助詞-接続助詞": "SCONJ",
    "助詞-準体助詞": "SCONJ",
    "助詞-終助詞": "PART",
    "接頭辞": "NOUN",
    "接尾辞": "PART",
    "接尾辞-名詞的": "NOUN",
    "記号": "SYM",
}


@cache
def universal_tag(pos: Pos) -> str | None:
    return _TAGS.get(f"{pos[0]}-{pos[1]}") or _TAGS.get(pos[0])


@cache
def class_of(pos: Pos) -> str:
    """Coarse enough that the spellings of one word share it: Sudachi tells nouns from adverbs by their sentence."""
    if pos[1] == "固有名詞":
        return NAME
    return COMMON if pos[0] in ("名詞", "形状詞", "副詞") and pos[1] != "数詞" else pos[0]
