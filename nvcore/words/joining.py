"""Keys as other tools take them: one string for a cell, or the content words of a text."""

import re
from collections.abc import Iterable

from nvcore.normalized import Word
from nvcore.text.folding import fold
from nvcore.words.keys import Keyer
from nvcore.words.tags import CONTENT_TAGS
from nvcore.words.units import COMPANY_FORMS

_JOINERS = re.compile("[-. ]")
_COMPANY = re.compile("|".join(map(re.escape, COMPANY_FORMS)))
_NUMERALS = "0-9〇一二三四五六七八九十百千万億"
_SPACES = re.compile(rf"(?<![\s!-~{_NUMERALS}])\s++|(?<!\s)\s++(?![!-~{_NUMERALS}])")  # but not within 1 23 or New York


def joined_keys(cells: Iterable[str], keyer: Keyer) -> list[str]:
    """The same wherever the spaces stand, so Sudachi reads each cell without them: 鈴木 一 is not 鈴木 and 1."""
    texts = [_SPACES.sub("", _COMPANY.sub(lambda form: COMPANY_FORMS[form[0]], fold(cell))) for cell in cells]
    return list(map(_joined, texts, keyer.words([[text] for text in texts])))


def _joined(text: str, words: Iterable[Word]) -> str:
    """Latin words keep their letters, and a hyphen parts 1-23 from 12-3."""
    parts, position = [""], 0
    for word in words:
        written = text[word.start : word.end]
        is_latin = written.isascii() and written[:1].isalpha()
        key = _JOINERS.sub("", written.lower()) if is_latin else word.key
        if parts[-1][-1:].isdigit() and key[0].isdigit():
            parts.append("-")
        elif key[0].isdigit() and text[position : word.start] == "-" and not parts[-1]:
            parts.append("-")  # a minus sign
        parts.append(key)
        position = word.end
    return "".join(parts)


def content_keys(words: Iterable[Word]) -> list[str]:
    return [word.key for word in words if word.pos in CONTENT_TAGS]
