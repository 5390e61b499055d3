"""The parts of a compound, and where each stands in a spelling of it."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from nvcore.normalized import Word
from nvcore.text.scripts import to_katakana


class Part(NamedTuple):
    key: str  # empty for punctuation
    tag: str
    spelling: str
    reading: str


def spread(source: str, parts: Sequence[Part]) -> tuple[Word, ...]:
    """Finds each part in the source, by its spelling or its reading, from both ends. The rest is shared out."""
    if len(parts) == 1:
        return (Word(0, len(source), parts[0].key, parts[0].tag),) if parts[0].key and source else ()
    kana = to_katakana(source)
    lengths, start, end = [0] * len(parts), 0, len(source)
    first, last = 0, len(parts)
    while last - first > 1:
        room = end - start - (last - first - 1)
        if form := _found(parts[first], room, kana[start:end].startswith):
            lengths[first], start, first = form, start + form, first + 1
        elif form := _found(parts[last - 1], room, kana[start:end].endswith):
            lengths[last - 1], end, last = form, end - form, last - 1
        else:
            break
    cuts = [start + (end - start) * at // (last - first) for at in range(last - first + 1)] if parts else []
    lengths[first:last] = [after - before for before, after in pairwise(cuts)]
    return tuple(
        Word(start, max(end, start + 1), part.key, part.tag)
        for part, (start, end) in zip(parts, pairwise(accumulate(lengths, initial=0)), strict=True)
        if part.key
    )


def _found(part: Part, room: int, stands_there: Callable[[str], bool]) -> int:
    forms = (to_katakana(part.spelling), part.reading)
    return next((len(form) for form in forms if 0 < len(form) <= room and stands_there(form)), 0)
