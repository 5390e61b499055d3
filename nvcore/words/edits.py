"""What changed between a document and its normalized text, and the way back from that text to the source."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, compress, count, pairwise
from operator import ne

from rapidfuzz.distance import Levenshtein

from nvcore.normalized import Edit, Phrase
from nvcore.text.folding import fold
from nvcore.text.kinds import kinds_between
from nvcore.text.sudachi import core_analyzer

_NUMERALS = frozenset("0123456789〇一二三四五六七八九十百千万億兆零壱弐参伍拾佰阡仟萬廿")
_IN_NUMBER = _NUMERALS | frozenset(",.、・")
_LARGEST_KIND_FIRST = ("kanji", "kana", "okurigana", "katakana", "case")
_LONGEST_ALIGNED = 256  # aligning takes quadratic time, and a longer token has only been folded


def find_edits(tokens: Sequence[str], normalized: Sequence[str], phrases: Sequence[Phrase]) -> list[Edit]:
    """The edits that turn the tokens, joined, into the normalized text."""
    if not phrases and tokens == normalized:
        return []
    changes = {at: (at + 1, normalized[at]) for at in compress(count(), map(ne, tokens, normalized))}
    changes |= {phrase.start: (phrase.end, phrase.canonical) for phrase in phrases}
    starts = list(accumulate(map(len, tokens), initial=0))
    edits, position = [], 0
    for first, (last, text) in sorted(changes.items()):
        if first >= position:
            position, offset = last, starts[first]
            narrow = _remembered if starts[last] - offset <= _LONGEST_ALIGNED else _narrowed
            for edit in narrow(tuple(tokens[first:last]), text):
                edits.append(Edit(offset + edit.start, offset + edit.end, edit.text, edit.kind))
    return edits


def _narrowed(tokens: tuple[str, ...], text: str) -> list[Edit]:
    """One edit for each word of the tokens that changed."""
    words = [word for token in tokens for word in core_analyzer().split(token)] or [""]
    source, starts = "".join(words), list(accumulate(map(len, words), initial=0))
    cuts = [(0, 0), *((starts[at], place) for at, place in _cuts(list(map(fold, words)), text))]
    return [
        Edit(start, end, new, _kind(old, new))
        for (start, first), (end, last) in pairwise([*cuts, (len(source), len(text))])
        if (old := source[start:end]) != (new := text[first:last])
    ]


_remembered = lru_cache(maxsize=1 << 15)(_narrowed)


def _cuts(words: list[str], text: str) -> Iterator[tuple[int, int]]:
    """Each word but the first whose start can be found in the text, with that place."""
    source = "".join(words)
    starts = list(accumulate(map(len, words), initial=0))[1:-1]
    if source == text:
        yield from enumerate(starts, 1)
        return
    # Of two places the later holds, so that what is inserted between two words goes to the first: 申込/受付.
    places = {
        block.a + step: block.b + step
        for block in Levenshtein.editops(source, text, score_hint=8).as_matching_blocks()[:-1]
        for step in range(block.size + 1)
    }
    for at, start in enumerate(starts, 1):
        if start in places and not (source[start - 1] in _IN_NUMBER and source[start] in _IN_NUMBER):
            yield at, places[start]


def _kind(old: str, new: str) -> str:
    old = fold(old)
    if old == new or not old or not (old.isprintable() or new):
        return "width"
    numbers = [[character for character in text if character in _NUMERALS or character == ","] for text in (old, new)]
    if numbers[0] != numbers[1] and (all(numbers) or any(map(str.isdigit, old + new))):
        return "numbers"
    kinds = kinds_between(old[:_LONGEST_ALIGNED], new[:_LONGEST_ALIGNED])
    return next((kind for kind in _LARGEST_KIND_FIRST if kind in kinds), "width")


class OffsetMap:
    """From places in the normalized text to places in the source. All count code points."""

    def __init__(self, edits: Sequence[Edit]) -> None:
        self._edits = edits
        self._starts: list[int] = []
        self._ends: list[int] = []
        growth = 0
        for edit in edits:
            self._starts.append(edit.start + growth)
            self._ends.append(edit.start + growth + len(edit.text))
            growth += len(edit.text) - (edit.end - edit.start)

    def start(self, place: int) -> int:
        """A span that starts inside an edit takes all of it, and none of a deletion before it."""
        if (at := bisect_right(self._starts, place) - 1) < 0:
            return place
        edit, past = self._edits[at], place - self._ends[at]
        return edit.start if past < 0 else edit.end + past

    def end(self, place: int) -> int:
        if (at := bisect_left(self._starts, place) - 1) < 0:
            return place
        return self._edits[at].end + max(place - self._ends[at], 0)

    def span(self, start: int, end: int) -> tuple[int, int]:
        first = self.start(start)
        return first, self.end(end) if end > start else first
