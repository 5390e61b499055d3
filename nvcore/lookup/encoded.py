"""Looks up tokens that are still JSON, by their bytes.

To make, hash and free a string for each token takes as long as all the rest of the pass. Here only a token that has
not been met lately is decoded.
"""

from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
from numpy.typing import NDArray

from nvcore.lookup.table import OUTDATED, Ids, Table
from nvcore.text.protected import END

_EDGE = 2 * msgspec.json.encode(END)
_QUOTE, _BACKSLASH, _SPACE, _BRACKET = b'"\\ ['
_KEY_BYTES, _CELL_BYTES, _SLOT_BITS = 24, 32, 18  # a cell holds a token's bytes, and then its row
_MASKS = ((np.arange(_CELL_BYTES) < np.arange(_KEY_BYTES + 1)[:, None]) * np.uint8(0xFF)).view(np.uint64)
_MIXERS = np.random.default_rng(0).integers(1 << 62, 1 << 63, 3, np.uint64) * np.uint64(2) + np.uint64(1)
_SAME_KEY = np.array([True, True, True, False]).view(np.uint32)[0]

_decode = msgspec.json.Decoder(list[str]).decode


class _Recent:
    """The rows of the tokens that were met last. Of two tokens in one slot, the later stays."""

    def __init__(self) -> None:
        self.cells = np.zeros((1 << _SLOT_BITS, _CELL_BYTES // 8), np.uint64)
        self.cells[0, 0] = 1  # the empty token's slot, which an empty cell would match
        self._terms, self._size = np.empty(0, object), 0

    def terms(self, table: Table) -> NDArray[np.object_]:
        if len(table) > len(self._terms):
            self._terms = np.resize(self._terms, len(table.head))
        self._terms[self._size : len(table)] = table.terms[self._size :]
        self._size = len(table)
        return self._terms


_recent: "WeakKeyDictionary[Table, _Recent]" = WeakKeyDictionary()


class EncodedDocuments:
    """Each document is valid JSON. A ValueError says that one is no array of strings, or is laid out unusually."""

    def __init__(self, arrays: Sequence[bytes] | Sequence[msgspec.Raw]) -> None:
        self._arrays = arrays
        self._data = data = _EDGE.join([b"", *arrays, bytes(_CELL_BYTES)])
        codes = np.frombuffer(data, np.uint8)
        quotes = _quotes_in(codes)
        self._firsts, ends = quotes[::2] + 1, quotes[1::2]
        self._sizes = ends - self._firsts
        openings = (np.fromiter(map(len, [b"", *arrays]), np.intp) + len(_EDGE)).cumsum()
        starts = self._firsts.searchsorted(openings)
        self.starts: list[int] = starts.tolist()
        # Outside its strings, an array of strings has two brackets, and commas that may each have a space.
        commas = np.maximum(np.diff(starts) - 3, 0).sum()
        spaces = np.count_nonzero(codes.take(ends + 2) == _SPACE)
        expected = self._sizes.sum() + len(quotes) + 2 * len(arrays) + commas + spaces + _CELL_BYTES
        if len(data) != expected or (codes.take(openings[:-1]) != _BRACKET).any():
            raise ValueError("not plain arrays of strings")

    def __len__(self) -> int:
        return len(self._arrays)

    def __iter__(self) -> Iterator[list[str]]:
        return map(_decode, self._arrays)

    def look_up(self, table: Table) -> tuple[list[str], Ids]:
        """The tokens as a batch lays them out, and their rows. One thread at a time may ask a table."""
        recent = _recent.get(table) or _recent.setdefault(table, _Recent())
        windows = np.ndarray(len(self._data) - _CELL_BYTES, f"V{_CELL_BYTES}", self._data, strides=1)
        keys = windows[self._firsts].view(np.uint64).reshape(-1, _CELL_BYTES // 8)
        keys &= _MASKS.take(self._sizes, axis=0, mode="clip")
        hashes = keys[:, 0] * _MIXERS[0] + keys[:, 1] * _MIXERS[1] + keys[:, 2] * _MIXERS[2]
        slots = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        cells = recent.cells.take(slots, axis=0)
        ids = cells[:, -1].astype(np.intp)
        is_met = (cells == keys).view(np.uint32)[:, 0] & _SAME_KEY == _SAME_KEY
        is_met &= (self._sizes <= _KEY_BYTES) & (table.head.take(ids, axis=0)[:, 0] & OUTDATED == 0)
        if len(missed := (~is_met).nonzero()[0]):
            # Only the first of its slot is decoded, for itself and for the tokens that repeat it.
            _, firsts, groups = np.unique(slots[missed], return_index=True, return_inverse=True)
            is_repeat = (keys[missed] == keys[leaders := missed[firsts[groups]]]).all(axis=1)
            is_repeat &= (missed != leaders) & (np.maximum(self._sizes[missed], self._sizes[leaders]) <= _KEY_BYTES)
            asked = missed[~is_repeat]
            ids[asked] = table.look_up(self._tokens_at(asked))
            ids[missed[is_repeat]] = ids[leaders[is_repeat]]
            short = asked[self._sizes[asked] <= _KEY_BYTES]
            keys[short, -1] = ids[short]
            recent.cells[slots[short]] = keys[short]
        return recent.terms(table).take(ids).tolist(), ids

    def _tokens_at(self, places: Ids) -> list[str]:
        data, firsts = self._data, self._firsts[places]
        spans = zip(firsts.tolist(), (firsts + self._sizes[places]).tolist(), strict=True)
        return _decode(b'["%b"]' % b'","'.join([data[first:end] for first, end in spans]))


def _quotes_in(codes: NDArray[np.uint8]) -> Ids:
    """The places of those that no backslash escapes."""
    is_quote, backslashes = codes == _QUOTE, (codes == _BACKSLASH).nonzero()[0]
    if len(backslashes):
        first_of_run = np.maximum.accumulate(backslashes * (codes.take(backslashes - 1) != _BACKSLASH))
        is_quote[backslashes[(backslashes - first_of_run) & 1 == 0] + 1] = False
    quotes: Ids = is_quote.nonzero()[0]
    return quotes
