"""A normalized document."""

from collections.abc import Sequence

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


def with_phrases(normalized: Sequence[str], phrases: Sequence[Phrase]) -> list[str]:
    """The tokens, with each phrase's canonical form in place of its run."""
    parts: list[str] = []
    position = 0
    for phrase in phrases:
        parts += (*normalized[position : phrase.start], phrase.canonical)
        position = phrase.end
    return [*parts, *normalized[position:]]
