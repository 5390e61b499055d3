"""The built-in vocabulary as the engine reads it: memory-mapped files in the user's cache folder."""

import hashlib
import os
import shutil
from functools import cache, cached_property, lru_cache
from importlib.metadata import version
from pathlib import Path

import marisa_trie
import msgspec
import platformdirs
from filelock import FileLock

from nvcore.errors import StorageError
from nvcore.index.neighbours import NeighbourIndex
from nvcore.vocabulary.tables import JUMAN_FILE, REVIEW_FILE, USAGE_FILE, VARIANT_KANJI_FILE

WORDS_FILE, KEYS_FILE, INDEX_FOLDER = "words.marisa", "keys.marisa", "index"


class Entry(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True):
    role: str
    is_name: bool = False  # never anything but a name
    level: int = 0  # ten times its zipf frequency, or 0 if unknown
    canonical: str = ""  # empty if the word is its own
    stem: str = ""  # what its group shares: the best spelling with the fewest okurigana; empty if the word itself
    is_open: bool = False  # whether the stream decides its canonical form; no term takes it before it is seen
    rare_kanji: int = 0  # how many of its kanji are in few common words


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._words, self._keys = marisa_trie.BytesTrie(), marisa_trie.BytesTrie()
        try:
            self._words.mmap(str(folder / WORDS_FILE))
            self._keys.mmap(str(folder / KEYS_FILE))
        except RuntimeError as error:
            raise StorageError(f"the cache in {folder} is damaged; delete it, and it will be rebuilt") from error
        self._decode = msgspec.msgpack.Decoder(Entry).decode
        self.entry = lru_cache(maxsize=1 << 17)(self._entry)

    def _entry(self, word: str) -> Entry | None:
        found = self._words.get(word)
        return self._decode(found[0]) if found else None

    def canonical(self, word: str) -> str:
        entry = self.entry(word)
        return (entry and entry.canonical) or word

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
        return NeighbourIndex.open(self._folder / INDEX_FOLDER)


def _recipe() -> str:
    """A digest of everything that the vocabulary is made from, its code included."""
    package = Path(__file__).parent.parent
    code = [*sorted(package.glob("vocabulary/*.py")), *sorted(package.glob("text/*.py"))]
    digest = hashlib.sha256(version("sudachidict-core").encode())
    for path in [
        *code,
        package / "lexicon/roles.py",
        *sorted(package.glob("index/*.py")),
        USAGE_FILE,
        JUMAN_FILE,
        VARIANT_KANJI_FILE,
        REVIEW_FILE,
    ]:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def cache_folder() -> Path:
    return Path(os.environ.get("NVSTREAM_CACHE") or platformdirs.user_cache_path("nvstream"))


@cache
def builtin_vocabulary() -> Vocabulary:
    """Open the vocabulary, building it first if this is its first use on the machine."""
    root = cache_folder()
    folder = root / f"vocabulary-{_recipe()}"
    if not folder.exists():
        from nvcore.vocabulary.build import build_vocabulary

        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / "vocabulary.lock"):
            if not folder.exists():
                unfinished = root / "vocabulary-unfinished"
                shutil.rmtree(unfinished, ignore_errors=True)
                unfinished.mkdir()
                build_vocabulary(unfinished)
                unfinished.rename(folder)
    return Vocabulary(folder)
