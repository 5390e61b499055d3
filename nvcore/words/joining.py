"""Keys as other tools take them: one string for a cell, or the content words of a text."""

from collections.abc import Iterable

from nvcore.normalized import Word
from nvcore.words.tags import CONTENT_TAGS


def joined_key(words: Iterable[Word]) -> str:
    """A hyphen stands between two numbers, so that 1-23 and 12-3 stay apart."""
    parts = [""]
    for word in words:
        parts.append("-" * (parts[-1][-1:].isdigit() and word.key[0].isdigit()) + word.key)
    return "".join(parts)


def content_keys(words: Iterable[Word]) -> list[str]:
    return [word.key for word in words if word.pos in CONTENT_TAGS]
