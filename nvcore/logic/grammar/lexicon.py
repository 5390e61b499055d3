"""Lexical entries, and the pairs that they are learned from."""

import functools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from nvcore.logic.calculus.terms import Term, constants
from nvcore.logic.grammar.categories import Category

METHODS = ("supplied", "idiom", "inverse", "generalization", "template")  # no other word borrows an idiom's meaning
SUPPLIED, IDIOM, INVERSE, GENERALIZATION, TEMPLATE = METHODS
SUPPLIED_WEIGHT, LEARNED_WEIGHT = 0.1, 0.01

Spans = frozenset[tuple[int, int]] | None  # the only runs of words that may form a phrase; None allows all

_JAPANESE = "々-〇ぁ-ヿ㐀-鿿豈-﫿𠀀-𲎯"
JAPANESE = re.compile(f"[{_JAPANESE}]")
INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
JAPANESE_SPACE = re.compile(f"(?<=[{_JAPANESE}、。]) | (?=[{_JAPANESE}、。])")


def fold(text: str) -> str:
    """Width, letter case and invisible characters mean nothing to the grammar."""
    return unicodedata.normalize("NFKC", INVISIBLE.sub("", text)).lower().replace("’", "'")


def phrase_key(tokens: Iterable[str]) -> str:
    """What a run of tokens is looked up by. Japanese has no spaces, so 保証 人 finds 保証人."""
    return JAPANESE_SPACE.sub("", " ".join(tokens))


@dataclass(frozen=True)
class Entry:
    word: str  # one or more folded tokens, with spaces between them
    category: Category
    meaning: Term
    weight: float = SUPPLIED_WEIGHT
    method: str = SUPPLIED

    @functools.cached_property
    def key(self) -> str:
        return f"{phrase_key([self.word])}\t{self.category}\t{self.meaning.key}"

    @functools.cached_property
    def names(self) -> tuple[str, ...]:
        """The constants that the entry brings into a form."""
        return tuple(sorted({constant.name for constant in constants(self.meaning)}))


@dataclass(frozen=True)
class Example:
    tokens: tuple[str, ...]
    form: Term
    line: int = 0
    spans: Spans = None


class Lexicon:
    """Entries by word, and the syntax overrides that fix the categories in which a word may gain more."""

    def __init__(self, entries: Iterable[Entry] = (), overrides: Iterable[tuple[str, Category]] = ()) -> None:
        self._entries: dict[str, Entry] = {}
        self._by_phrase: dict[str, list[Entry]] = {}
        self._longest = 0
        self.overrides: dict[str, list[Category]] = {}
        for entry in entries:
            self.add(entry)
        for word, category in overrides:
            categories = self.overrides.setdefault(phrase_key([word]), [])
            self._longest = max(self._longest, len(word))
            if category not in categories:
                categories.append(category)

    def add(self, entry: Entry) -> bool:
        """Add an entry unless the same word, category and meaning are there already."""
        if entry.key in self._entries:
            return False
        self._entries[entry.key] = entry
        self._by_phrase.setdefault(phrase_key([entry.word]), []).append(entry)
        self._longest = max(self._longest, len(entry.word))
        return True

    def with_entries(self, entries: Iterable[Entry], overrides: Iterable[tuple[str, Category]] = ()) -> "Lexicon":
        """Other entries under the same overrides, and any more."""
        own = [(word, category) for word, categories in self.overrides.items() for category in categories]
        return Lexicon(entries, [*own, *overrides])

    def lookup(self, phrase: str) -> Sequence[Entry]:
        return self._by_phrase.get(phrase, ())

    def knows(self, phrase: str) -> bool:
        return phrase in self._by_phrase or phrase in self.overrides

    def phrases(self, tokens: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        """Each token, and each longer run that has an entry or an override, as start, end and key."""
        for start in range(len(tokens)):
            for end in range(start + 1, len(tokens) + 1):
                phrase = phrase_key(tokens[start:end])
                if end == start + 1 or self.knows(phrase):
                    yield start, end, phrase
                if len(phrase) >= self._longest:
                    break

    def __contains__(self, entry: Entry) -> bool:
        return entry.key in self._entries

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)
