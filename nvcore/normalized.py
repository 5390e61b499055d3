"""A normalized document, and a batch of them."""

from collections.abc import Sequence
from itertools import pairwise
from operator import ne

import msgspec


class Phrase(msgspec.Struct, frozen=True, gc=False):
    """Tokens `start` up to but not including `end`, which together are a variant of `canonical`."""

    start: int
    end: int
    canonical: str


class Edit(msgspec.Struct, frozen=True, gc=False):
    """The source from `start` up to `end`, in code points, became `text`. `kind` is one of those of `--keep`."""

    start: int
    end: int
    text: str
    kind: str


class Word(msgspec.Struct, frozen=True, gc=False):
    """The source from `start` up to `end`, in code points, has this key. `pos` is a Universal Dependencies tag."""

    start: int
    end: int
    key: str
    pos: str


class Normalized(msgspec.Struct, gc=False, omit_defaults=True):
    normalized: list[str]
    phrases: list[Phrase]
    lexicon_version: int
    normalized_text: str | None = None
    terms: list[str] | None = None
    edits: list[Edit] | None = None
    words: list[Word] | None = None


class Rewritten(msgspec.Struct, gc=False):
    """A normalized batch. Its documents lie in one list, with two tokens that are not the user's before each start."""

    tokens: list[str]
    written: list[str]
    starts: list[int]  # and last, where one more document would start
    phrases: dict[int, list[Phrase]]  # by the number of each document that has any
    version: int

    def document(self, number: int) -> tuple[list[str], list[Phrase]]:
        return self.written[self.starts[number] : self.starts[number + 1] - 2], self.phrases.get(number) or []

    def documents(self) -> list[Normalized]:
        written, phrases = self.written, self.phrases
        return [
            Normalized(written[start : end - 2], phrases.get(number) or [], self.version)
            for number, (start, end) in enumerate(pairwise(self.starts))
        ]

    @property
    def token_count(self) -> int:
        return len(self.tokens) - 2 * len(self.starts)

    @property
    def rewrite_count(self) -> int:
        """The tokens and phrases that were given another spelling."""
        return int(sum(map(ne, self.tokens, self.written))) + sum(map(len, self.phrases.values()))


def with_phrases(normalized: Sequence[str], phrases: Sequence[Phrase]) -> list[str]:
    """The tokens, with each phrase's canonical form in place of its run."""
    parts: list[str] = []
    position = 0
    for phrase in phrases:
        parts += (*normalized[position : phrase.start], phrase.canonical)
        position = phrase.end
    return [*parts, *normalized[position:]]
