"""A sentence in one width and without stray spaces, which can still quote what was written."""

import bisect
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from nvcore.logic.grammar.lexicon import INVISIBLE, JAPANESE, JAPANESE_SPACE

HIDDEN = "\0"

_CLUSTER = re.compile(r"\s+|.[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*", re.DOTALL)
_CLOSERS = {"(": ")", "[": "]", "〔": "〕"}


class Span(NamedTuple):
    """Characters of `Passage.text`."""

    start: int
    end: int

    def select(self, tokens: Sequence["Token"]) -> list["Token"]:
        return [token for token in tokens if self.start <= token.start < self.end]


class Token(NamedTuple):
    """A word, with any parenthesis that follows it inside its span."""

    text: str
    start: int
    end: int
    lemma: str = ""
    tags: tuple[str, ...] = ()


def span_of(tokens: Sequence[Token]) -> Span:
    return Span(tokens[0].start, tokens[-1].end)


class Passage:
    def __init__(self, written: str) -> None:
        self._written = written
        clusters = [(_folded(match[0]), match.span()) for match in _CLUSTER.finditer(written)]
        text = "".join(cluster for cluster, _ in clusters)
        places = [place for cluster, place in clusters for _ in cluster]
        spaces = {match.start() for match in JAPANESE_SPACE.finditer(text)}
        self.text = "".join(char for position, char in enumerate(text) if position not in spaces)
        self._places = [place for position, place in enumerate(places) if position not in spaces]
        self.is_japanese = is_japanese(self.text)

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def position(self, written: int) -> int:
        """Where a position of the written text is in `text`."""
        return bisect.bisect_left(self._places, (written, 0))

    def as_written(self, span: Span) -> str:
        return self._written[self._places[span.start][0] : self._places[span.end - 1][1]]


def is_japanese(text: str) -> bool:
    """An English sentence may name a Japanese company."""
    return 4 * len(JAPANESE.findall(text)) > len(re.findall("[A-Za-z]", text))


def _folded(cluster: str) -> str:
    if cluster.isspace():
        return " "
    return unicodedata.normalize("NFKC", INVISIBLE.sub("", cluster)).replace("’", "'").replace(HIDDEN, "")


def without_asides(text: str) -> str:
    """The text with each character of a closed parenthesis hidden."""
    chars, opened = list(text), []
    asides: list[tuple[int, int]] = []
    for position, char in enumerate(text):
        if char in _CLOSERS:
            opened.append(position)
        elif opened and char == _CLOSERS[text[opened[-1]]]:
            start = opened.pop()
            while asides and asides[-1][0] > start:
                asides.pop()
            asides.append((start, position + 1))
    for start, end in asides:
        chars[start:end] = HIDDEN * (end - start)
    return "".join(chars)
