"""Keys as other tools take them: one string for a cell, or the content words of a text."""

import re
from collections.abc import Iterable

from nvcore.normalized import Word
from nvcore.text.folding import fold
from nvcore.words.tags import CONTENT_TAGS

_JOINERS = re.compile("[-. ]")


def joined_key(source: str, words: Iterable[Word]) -> str:
    """The same wherever the spaces stand: Latin words keep their letters, and a hyphen parts 1-23 from 12-3."""
    parts, position = [""], 0
    for word in words:
        written = fold(source[word.start : word.end])
        is_latin = written.isascii() and written[:1].isalpha()
        key = _JOINERS.sub("", written.lower()) if is_latin else word.key
        if parts[-1][-1:].isdigit() and key[0].isdigit():
            parts.append("-")
        elif key[0].isdigit() and fold(source[position : word.start]) == "-" and not parts[-1]:
            parts.append("-")  # a minus sign
        parts.append(key)
        position = word.end
    return "".join(parts)


def content_keys(words: Iterable[Word]) -> list[str]:
    return [word.key for word in words if word.pos in CONTENT_TAGS]
