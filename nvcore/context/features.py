"""The model's features: how often text has had a spelling beside each of its neighbours.

A *window* is six words: two neighbours, the spelling, two neighbours, and what the spelling may become. Each feature is
one look-up in a hashed table of counts, and one product of matrices gives all the keys of a batch.
"""

import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nvcore.context.descriptions import (
    FIRST,
    FIRST_WEIGHT,
    HASHES,
    LAST,
    LETTERS,
    ONE,
    SOUND,
    SPELLING,
    STEM,
    TAG,
    WORD,
)

FAR_LEFT, LEFT, OWN, RIGHT, FAR_RIGHT, TARGET = range(6)
WIDTH = TARGET + 1
FEATURE_SCHEMA = 1  # raise it when a feature changes its meaning, so that older models are not misread

_CONTEXTS = {
    "alone": [],
    "left": [(LEFT, WORD)],
    "right": [(RIGHT, WORD)],
    "both": [(LEFT, WORD), (RIGHT, WORD)],
    "left2": [(FAR_LEFT, WORD), (LEFT, WORD)],
    "right2": [(RIGHT, WORD), (FAR_RIGHT, WORD)],
    "all": [(FAR_LEFT, WORD), (LEFT, WORD), (RIGHT, WORD), (FAR_RIGHT, WORD)],
    "left-tag": [(LEFT, TAG)],
    "right-tag": [(RIGHT, TAG)],
}
_IN_TEXT = "alone left right both left2 right2 left-tag right-tag"
_PAIR, _STEMS, _TAGS = (((OWN, field), (TARGET, field)) for field in (SPELLING, STEM, TAG))


class Channel(NamedTuple):
    """One kind of count. Two channels with one `counted` read the same counts, each for a word of its own."""

    counted: str
    subject: tuple[tuple[int, int], ...]
    contexts: str
    reason: str


CHANNELS = (
    Channel("text", ((OWN, SPELLING),), _IN_TEXT, "how often people write {own} beside these words"),
    Channel("text", ((TARGET, SPELLING),), _IN_TEXT, "how often people write {target} beside these words"),
    Channel(
        "stems", ((OWN, STEM),), "alone left right left2 right2", "how often people write {own} beside these words"
    ),
    Channel(
        "stems",
        ((TARGET, STEM),),
        "alone left right left2 right2",
        "how often people write {target} beside these words",
    ),
    Channel("sounds", ((OWN, SOUND),), "alone left right left2 right2 left-tag right-tag", "its homophones"),
    Channel("agreed", _PAIR, "alone left right left-tag right-tag", "which word {own} usually is in such a place"),
    Channel("refused", _PAIR, "alone left right left-tag right-tag", "which word {own} usually is in such a place"),
    Channel("right", _PAIR, "alone left right both all", "the labelled examples"),
    Channel("wrong", _PAIR, "alone left right both all", "the labelled examples"),
    *(
        Channel(f"{label} {name}", subject, contexts, "the labelled examples")
        for label in ("right", "wrong")
        for name, subject, contexts in (
            ("stems", _STEMS, "alone left right left2 left-tag right-tag"),
            ("tags", _TAGS, "left right"),
        )
    ),
    Channel("names", (), "left right left2 right2", "how often a name stands in such a place"),
    Channel("places", (), "left right left2 right2", "how often a name stands in such a place"),
    Channel("phrases", ((OWN, SPELLING),), "alone left right both left2 right2", "the set phrases and names with it"),
)
_COVERS = [(start, end) for start in (FAR_LEFT, LEFT, OWN) for end in (OWN, RIGHT, FAR_RIGHT)]


def _multiplier(*names: object) -> int:
    return zlib.crc32(repr(names).encode()) % (1 << 23) | 1


def _matrix() -> tuple[NDArray[np.float64], list[tuple[str, int]], list[str]]:
    """The columns; what each counts, and with how many neighbours; and the reason that each stands for."""
    columns, counted, reasons = [], [], []
    for channel in CHANNELS:
        for context in channel.contexts.split():
            column = np.zeros((WIDTH, HASHES))
            for number, cell in enumerate([*channel.subject, *_CONTEXTS[context], (OWN, ONE)]):
                column[cell] = _multiplier(channel.counted, context, number)
            columns.append(column)
            is_counted_here = [place for place, _ in channel.subject] != [TARGET]
            counted.append((channel.counted * is_counted_here, len(_CONTEXTS[context])))
            reasons.append(channel.reason)
    for start, end, is_whole in [(*cover, True) for cover in _COVERS] + [(LEFT, OWN, False), (OWN, RIGHT, False)]:
        column = np.zeros((WIDTH, HASHES))
        column[start : end + is_whole, LETTERS] = column[start:end, LAST] = 1
        column[end, FIRST] = 0 if is_whole else FIRST_WEIGHT  # only its first letter: 水/道管 may be 水道/管
        columns.append(column)
        counted.append(("", 0))
        reasons.append("the longer words and names that it may be a piece of")
    return np.stack([column.ravel() for column in columns], axis=1), counted, reasons


_MATRIX, _COUNTED, REASONS = _matrix()
COUNTS = len(REASONS)
LABELLED_RIGHT = _COUNTED.index(("right", 0))  # how often the rewrite has been labelled right, anywhere

_SLOT_BITS, _COUNT_BITS = 23, 6
# As arrays, since NumPy takes longer to convert a number than to work on one sentence.
_SLOT, _TO_CHECK = np.array((1 << _SLOT_BITS) - 1), np.array(_SLOT_BITS - _COUNT_BITS)
_CHECK = np.array(0xFFFF >> _COUNT_BITS << _COUNT_BITS, np.uint16)
_COUNT_IF_CHECKED = np.zeros(1 << 16, np.float32)
_COUNT_IF_CHECKED[: 1 << _COUNT_BITS] = range(1 << _COUNT_BITS)


def keys_of(hashes: NDArray[np.float64], counted: str | None = None) -> NDArray[np.int64]:
    """The keys of each window, or only those under which `counted` counts it. This overwrites `hashes`."""
    hashes[:, :FAR_RIGHT, LAST] *= hashes[:, LEFT:TARGET, FIRST]
    matrix = _MATRIX if counted is None else _MATRIX[:, [each == counted for each, _ in _COUNTED]]
    keys: NDArray[np.int64] = hashes.reshape(-1, WIDTH * HASHES).dot(matrix).astype(np.int64)
    return keys


def contexts_of(counted: str) -> list[int]:
    """For each of those keys, how many neighbours it names."""
    return [size for each, size in _COUNTED if each == counted]


class Counts:
    """A cell holds a few bits of its key and the count's logarithm. Of two keys in one cell, the later stays."""

    def __init__(self, cells: NDArray[np.uint16] | None = None) -> None:
        self.cells = np.zeros(1 << _SLOT_BITS, np.uint16) if cells is None else cells

    def __getitem__(self, keys: NDArray[np.int64]) -> NDArray[np.float32]:
        counts: NDArray[np.float32] = _COUNT_IF_CHECKED.take(self.cells.take(keys & _SLOT) ^ _check_of(keys))
        return counts

    def put(self, keys: NDArray[np.int64], counts: NDArray[np.int64]) -> None:
        levels = np.minimum(np.rint(3 * np.log2(counts) + 4), (1 << _COUNT_BITS) - 1).astype(np.uint16)
        self.cells[keys & _SLOT] = _check_of(keys) | levels


def _check_of(keys: NDArray[np.int64]) -> NDArray[np.uint16]:
    checks: NDArray[np.uint16] = (keys >> _TO_CHECK).astype(np.uint16) & _CHECK
    return checks
