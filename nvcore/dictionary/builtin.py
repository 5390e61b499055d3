"""The built-in dictionary as the engine reads it. It ships with the package; `nvcore.training.dictionary` makes it."""

import os
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path

import marisa_trie
import msgspec
import numpy as np
import platformdirs

from nvcore.dictionary.tables import DATA
from nvcore.errors import StorageError
from nvcore.index.neighbours import NeighbourIndex
from nvcore.text.positions import Where

DICTIONARY_FOLDER = DATA / "dictionary"
_WORDS, _KEYS, _TABLES = "words.marisa", "keys.marisa", "tables.zlib"


class Option(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """A spelling that a word takes in some sentences. The context model says in which."""

    spelling: str
    where: int = Where.ANY.value


class Entry(msgspec.Struct, frozen=True, gc=False, array_like=True, omit_defaults=True):
    role: str
    tag: str = "名詞"  # its usual part of speech; see nvcore.dictionary.roles
    is_name: bool = False  # never anything but a name
    level: int = 0  # ten times its zipf frequency, or 0 if unknown
    is_open: bool = False  # whether the stream decides its canonical form; no term takes it before it is seen
    names_someone: bool = False  # it can be a person, a company or a work
    counts: bool = False  # it is a counter
    rare_kanji: int = 0  # how many of its kanji are in few common words
    canonical: str = ""  # empty if the word is its own
    stem: str = ""  # what its group shares: the best spelling with the fewest okurigana; empty if the word itself
    variants: tuple[str, ...] = ()  # the words whose canonical form it is
    is_reviewed: bool = False  # whether the review, and not the dictionary, gave it that form
    stands_apart: bool = False  # the review found it to be another word than the one that Sudachi files it under
    options: tuple[Option, ...] = ()  # the likeliest first


class _Tables(msgspec.Struct, array_like=True):
    entry_of_word: bytes
    entry_starts: bytes
    entries: bytes
    near: str


class Dictionary:
    def __init__(self, folder: Path) -> None:
        self._words, self._keys = marisa_trie.Trie(), marisa_trie.BytesTrie()
        try:
            self._words.mmap(str(folder / _WORDS))
            self._keys.mmap(str(folder / _KEYS))
            packed = (folder / _TABLES).read_bytes()
            self._tables = msgspec.msgpack.decode(zlib.decompress(packed), type=_Tables)
        except (RuntimeError, OSError, zlib.error) as error:
            raise StorageError(f"the dictionary in {folder} is damaged; install nvstream again") from error
        self.digest = zlib.crc32(packed)
        self._numbers, self._starts = (
            np.frombuffer(table, "<u4").astype(np.uint32, copy=False).data
            for table in (self._tables.entry_of_word, self._tables.entry_starts)
        )
        self._decode = msgspec.msgpack.Decoder(Entry).decode
        self._decoded: dict[int, Entry] = {}  # most words share theirs with thousands of others
        self.entry = lru_cache(maxsize=1 << 15)(self._entry)

    def _entry(self, word: str) -> Entry | None:
        if (at := self._words.get(word)) is None:
            return None
        number = self._numbers[at]
        if (entry := self._decoded.get(number)) is None:
            entry = self._decoded[number] = self._decode(
                self._tables.entries[self._starts[number] : self._starts[number + 1]]
            )
        return entry

    def words(self) -> Iterable[str]:
        words: Iterable[str] = self._words.iterkeys()
        return words

    def canonical(self, word: str) -> str:
        entry = self.entry(word)
        return (entry and entry.canonical) or word

    def level(self, word: str) -> int:
        entry = self.entry(word)
        return entry.level if entry else 0

    def prefixes(self, text: str) -> list[str]:
        """The words that the text starts with, shortest first."""
        words: list[str] = self._words.prefixes(text)
        return words

    def with_key(self, key: str) -> str | None:
        """The canonical form of the built-in word that has this match key."""
        if entry := self.entry(key):
            return None if entry.is_open else entry.canonical or key
        found = self._keys.get(key)
        return found[0].decode() if found else None

    @cached_property
    def index(self) -> NeighbourIndex:
        return NeighbourIndex(self._tables.near.split("\n"))


def write_dictionary(folder: Path, entries: Mapping[str, Entry], keys: Mapping[str, str], near: Iterable[str]) -> None:
    """`keys` are the match keys that are no words, and `near` the words whose neighbours may be their variants."""
    folder.mkdir(parents=True, exist_ok=True)
    entries = dict(sorted(entries.items()))  # so that the files do not depend on the order of any set
    # Most words share their entry with thousands of others, so each distinct entry is stored once.
    numbers = {entry: number for number, (entry, _) in enumerate(Counter(entries.values()).most_common())}
    words = marisa_trie.Trie(entries)
    by_id = np.zeros(len(words), "<u4")
    for word, entry in entries.items():
        by_id[words[word]] = numbers[entry]
    encoded = list(map(msgspec.msgpack.encode, numbers))
    starts = np.cumsum([0, *map(len, encoded)]).astype("<u4")
    words.save(str(folder / _WORDS))
    marisa_trie.BytesTrie((key, word.encode()) for key, word in sorted(keys.items())).save(str(folder / _KEYS))
    tables = _Tables(by_id.tobytes(), starts.tobytes(), b"".join(encoded), "\n".join(sorted(near)))
    (folder / _TABLES).write_bytes(zlib.compress(msgspec.msgpack.encode(tables), 9))


def cache_folder() -> Path:
    return Path(os.environ.get("NVSTREAM_CACHE") or platformdirs.user_cache_path("nvstream"))


@cache
def builtin_dictionary() -> Dictionary:
    return Dictionary(DICTIONARY_FOLDER)
