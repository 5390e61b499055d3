"""A document as Sudachi reads it best, and the way back from that text to the source."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from nvcore.lookup.joining import Span
from nvcore.normalized import Word
from nvcore.text.folding import fold

# Characters that keep Sudachi from finding a word. The marks belong to the character before them.
_MARKS = "\u00ad\u200b\u2060\ufeff\ufe00-\ufe0f\U000e0100-\U000e01ef\u3099-\u309c"
_RADICALS_AND_SQUARES = "\u2e80-\u2fdf\u3300-\u337f"
_CLUSTER = re.compile(f".[{_MARKS}]{{0,8}}", re.DOTALL)
_is_unseen = re.compile("[\u00ad\u200b\u2060\ufeff\ufe00-\ufe0f]+").fullmatch


def hindrances(old_kanji: Mapping[int, str]) -> re.Pattern[str]:
    return re.compile(f"[{_MARKS}{_RADICALS_AND_SQUARES}{''.join(map(chr, old_kanji))}]")


def pieces_of(tokens: Sequence[str]) -> Iterator[str]:
    """The user's tokens joined, but not across a gap, nor where two Latin words meet."""
    start = 0
    for at, (before, after) in enumerate(pairwise(tokens), 1):
        if not after or (after[0] <= "z" and (pair := before[-1:] + after[0]).isascii() and pair.isalpha()):
            yield "".join(tokens[start:at])
            start = at
    yield "".join(tokens[start:])


def cleared(pieces: list[str], old_kanji: Mapping[int, str]) -> tuple[str, list[Span]]:
    """The pieces as Sudachi reads them best, and the span of the source that each character stands for."""
    characters: list[str] = []
    places: list[Span] = []
    offset = 0
    for piece in filter(None, pieces):
        for cluster in _CLUSTER.finditer(piece):
            text = "" if _is_unseen(cluster[0]) else fold(cluster[0]).translate(old_kanji)
            characters.append(text)
            places += [(offset + cluster.start(), offset + cluster.end())] * len(text)
        offset += len(piece)
        characters.append(" ")
        places.append((offset, offset))
    return "".join(characters[:-1]), places


def in_source(word: Word, places: list[Span]) -> Word:
    return Word(places[word.start][0], places[word.end - 1][1], word.key, word.pos)
