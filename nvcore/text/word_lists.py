"""The short lists of words that `word_lists.tsv` holds, each with what its words have in common."""

import re
from importlib.resources import files

_ROWS = (line.split("\t") for line in (files("nvcore") / "data/word_lists.tsv").read_text("utf-8").splitlines()[1:])
_LISTS = {name: tuple(words.split()) for name, _, words in _ROWS}


def word_list(name: str) -> tuple[str, ...]:
    return _LISTS[name]


def any_of(*names: str) -> str:
    """A pattern for any word of these lists."""
    return f"(?:{'|'.join(re.escape(word) for name in names for word in _LISTS[name])})"
