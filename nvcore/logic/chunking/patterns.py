"""Regular expressions over tagged words. `patterns.toml` has them, and explains how they are written."""

import re
from collections.abc import Iterable, Mapping

from nvcore.logic.chunking.vocabulary import read_tables

_TEST = r"!?(?:\[[^\]]*\]|[^\s()|*+?^$.&\[{!@]+)"
_PIECE = re.compile(rf"@(?P<name>\w+)|\(\?[!=]|\{{[\d,]+\}}|(?P<word>{_TEST}(?:&{_TEST})*)|\S")
_SHAPES = read_tables("patterns")["shapes"]


def shaped(table: str, text: str) -> set[str]:
    return {name for name, shape in _SHAPES[table].items() if re.fullmatch(shape, text)}


def spelled(words: Iterable[Iterable[str]]) -> str:
    """The text that patterns run on: each word is its tags between slashes, and then a space."""
    return "".join("/" + "/".join(re.sub(r"[\s/]", "_", tag) for tag in tags) + "/ " for tags in words)


def _compiled(pattern: str, parts: Mapping[str, str]) -> str:
    def piece(match: re.Match[str]) -> str:
        if match["name"]:
            return f"(?:{_compiled(parts[match['name']], parts)})"
        if match["word"]:
            return f"(?:{''.join(map(_lookahead, match['word'].split('&')))}\\S++ )"
        return {".": r"(?:\S++ )", "(": "(?:"}.get(match[0], match[0])

    return "".join(map(piece, _PIECE.finditer(pattern)))


def _lookahead(test: str) -> str:
    tags = "|".join(map(re.escape, test.lstrip("!").strip("[]").split()))
    return rf"(?{'!' if test[0] == '!' else '='}\S*/(?:{tags})/)"


class Patterns:
    """One language's tables, each from a name to its pattern."""

    def __init__(self, language: str) -> None:
        tables = read_tables("patterns")[language]
        parts = tables.pop("parts")
        self.accepted, self.refused, self.definitions = (
            {name: re.compile(rf"(?<!\S)(?:{_compiled(text, parts)})") for name, text in tables[table].items()}
            for table in ("accepted", "refused", "definitions")
        )
