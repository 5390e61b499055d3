"""Builds the files of the built-in vocabulary from the installed Sudachi dictionary."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import marisa_trie
import msgspec
from rich.console import Console
from rich.progress import Progress

from nvcore.errors import StorageError
from nvcore.lexicon.index import NeighbourIndex
from nvcore.lexicon.roles import NOUN, role_by_form, role_of_listed
from nvcore.text.keys import case_key, match_key
from nvcore.text.scripts import has_kanji, is_japanese, is_katakana, is_subsequence, kanji_of
from nvcore.text.sudachi import Analyzer
from nvcore.vocabulary.builtin import INDEX_FOLDER, KEYS_FILE, WORDS_FILE, Entry
from nvcore.vocabulary.senses import SenseTable, read_senses
from nvcore.vocabulary.standard import StandardSpellings
from nvcore.vocabulary.tables import usage, variant_kanji

_ABOUT_AS_MANY_ENTRIES = 1_650_000


def build_vocabulary(folder: Path) -> None:
    """Build in a child process, so that a long-lived worker does not keep the gigabyte that it takes."""
    status = subprocess.run([sys.executable, "-m", __name__, folder], stdin=subprocess.DEVNULL, check=False).returncode
    if status:
        raise StorageError(f"building the vocabulary in {folder.parent} failed ({status}); it needs 1.5 GB of memory")


def _stems(better: dict[str, str]) -> dict[str, str]:
    """For each canonical form, its variant with the fewest okurigana: 申込 for 申し込み."""
    stems: dict[str, str] = {}
    for spelling, canonical in better.items():
        kanji = kanji_of(spelling)
        if len(kanji) > 1 and kanji == kanji_of(canonical) and is_subsequence(spelling, canonical):
            stems[canonical] = min(stems.get(canonical, canonical), spelling, key=lambda stem: (len(stem), stem))
    return stems


def _entries(table: SenseTable, better: dict[str, str], analyzer: Analyzer) -> Iterator[tuple[str, Entry]]:
    stems = _stems(better)
    for word, senses in table.uses.items():
        possible = {use.pos for uses in senses.values() for use in uses}
        usual = analyzer.analyze(word)[0].pos if len(possible) > 1 else next(iter(possible))
        role = role_of_listed(word, usual, possible)
        is_name = all(sense.is_name for sense in senses)
        canonical = better.get(word, "")
        yield word, Entry(role, is_name, table.usage.zipf.get(word, 0), canonical, stems.get(canonical or word, ""))
    for word in sorted({*table.latin, *filter(str.isascii, better.values())} - table.uses.keys()):
        if word[:1].isalnum():
            yield word, Entry(role_by_form(word) or NOUN, canonical=better.get(word, ""))


def _keys(entries: dict[str, Entry]) -> dict[str, str]:
    """Match keys that are not words themselves. Where words share one, the commonest has it."""
    keys = {}
    for word, entry in sorted(entries.items(), key=lambda item: (item[1].level, item[0])):
        if entry.role == NOUN and (key := case_key(match_key(word, variant_kanji()))) not in entries:
            keys[key] = entry.canonical or word
    return keys


def _has_unlisted_variants(word: str, entry: Entry) -> bool:
    """Short words and names in kanji are never joined by the classifier, so they need no neighbours."""
    if not is_japanese(word) or len(word) < 2:
        return False
    return len(word) > 3 if is_katakana(word) else bool(has_kanji(word)) and not entry.is_name and entry.level > 0


def _build(folder: Path) -> None:
    analyzer = Analyzer()
    console = Console(stderr=True)
    console.print("Building the vocabulary. This takes about a minute, once.", highlight=False)
    with Progress(console=console, transient=True) as progress:
        read = progress.track(analyzer.entries(), _ABOUT_AS_MANY_ENTRIES, description="Reading the dictionary")
        table = read_senses(read, usage())
        better = StandardSpellings(table, analyzer).choose(
            lambda spellings: progress.track(spellings, description="Choosing spellings")
        )
        tagged = progress.track(_entries(table, better, analyzer), len(table.uses), description="Writing words")
        entries = dict(tagged)
        encode = msgspec.msgpack.encode
        marisa_trie.BytesTrie((word, encode(entry)) for word, entry in entries.items()).save(str(folder / WORDS_FILE))
        marisa_trie.BytesTrie((key, word.encode()) for key, word in _keys(entries).items()).save(
            str(folder / KEYS_FILE)
        )
        indexed = [word for word, entry in entries.items() if _has_unlisted_variants(word, entry)]
        NeighbourIndex(indexed).save(folder / INDEX_FOLDER)


if __name__ == "__main__":
    import gc
    import os

    gc.disable()  # millions of objects and no cycles
    _build(Path(sys.argv[1]))
    os._exit(0)  # freeing them one by one would take seconds
