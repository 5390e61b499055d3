"""Lists a dictionary that was compiled for MeCab, which MeCab itself can only search."""

import struct
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

_HEADER = struct.Struct("<10I32s")
_UNIT = np.dtype([("base", "<i4"), ("check", "<u4")])
_TOKEN = struct.Struct("<H4xhI4x")


class Row(NamedTuple):
    key: str
    word_class: int
    cost: int
    feature: str


def read_dictionary(path: Path) -> Iterator[Row]:
    """The file holds a double-array trie of keys, a table of tokens, and their features."""
    compiled = path.read_bytes()
    trie_size, tokens_size = _HEADER.unpack_from(compiled)[6:8]
    tokens, features = _HEADER.size + trie_size, _HEADER.size + trie_size + tokens_size
    trie = np.frombuffer(compiled, _UNIT, trie_size // _UNIT.itemsize, _HEADER.size)
    for key, value in _keys(trie["base"].tolist(), trie["check"].tolist()):
        first, count = divmod(value, 256)
        for number in range(first, first + count):
            word_class, cost, offset = _TOKEN.unpack_from(compiled, tokens + number * _TOKEN.size)
            feature = compiled[features + offset : compiled.index(b"\0", features + offset)]
            yield Row(key.decode(errors="replace"), word_class, cost, feature.decode(errors="replace"))


def _keys(bases: list[int], checks: list[int]) -> Iterator[tuple[bytes, int]]:
    children = defaultdict(list)
    for unit, parent in enumerate(checks):
        children[parent].append(unit)
    waiting = [(bases[0], b"")]
    while waiting:
        base, key = waiting.pop()
        for unit in children[base]:
            if unit == base:
                yield key, -bases[unit] - 1
            else:
                waiting.append((bases[unit], key + bytes([unit - base - 1])))
