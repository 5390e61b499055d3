"""A normalized document."""

from collections.abc import Sequence

import msgspec


class Phrase(msgspec.Struct, frozen=True, gc=False):
    """Tokens `start` up to but not including `end`, which together are a variant of `canonical`."""

    start: int
    end: int
    canonical: str


class Normalized(msgspec.Struct, gc=False, omit_defaults=True):
    normalized: list[str]
    phrases: list[Phrase]
    lexicon_version: int
    normalized_text: str | None = None
    terms: list[str] | None = None


def with_phrases(normalized: Sequence[str], phrases: Sequence[Phrase]) -> list[str]:
    """The tokens, with each phrase's canonical form in place of its run."""
    parts: list[str] = []
    position = 0
    for phrase in phrases:
        parts += (*normalized[position : phrase.start], phrase.canonical)
        position = phrase.end
    return [*parts, *normalized[position:]]
