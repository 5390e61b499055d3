"""A row for each term that has been met: what it may become, and what the model knows of it.

A row is worked out once and never changes. A term whose answer moves gets a new one.
"""

import struct
import threading
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import repeat
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from nvcore.context.descriptions import HASHES, TRAITS, describe
from nvcore.dictionary.builtin import Dictionary, Option
from nvcore.lookup.roles import GLUED, NUMBER_ROLES, allows_after, role_in_runs
from nvcore.text.folding import fold
from nvcore.text.protected import END, shape_of
from nvcore.text.terms import MAX_TERM_LENGTH

MOST_OPTIONS = 3
# A token that is `OFFERED` another spelling on its own. A number is offered one only with all its tokens.
FOLDS, OFFERED = 1, 2
LEARNABLE, NEW = 4, 8  # whether a lexicon may hold the term, and has yet to

Ids = NDArray[np.intp]

_ROW = np.dtype(
    [
        ("head", "u1", 4),  # the flags, the role, the shape, and what may follow it
        ("where", "u1", MOST_OPTIONS),
        ("certainty", "u1"),
        ("targets", "i4", MOST_OPTIONS),
        ("hashes", "f8", HASHES),
        ("traits", "u1", TRAITS),
    ]
)
_pack = struct.Struct(f"={5 + MOST_OPTIONS}B{MOST_OPTIONS}i{HASHES}d{TRAITS}s").pack
_NONE = (0,) * MOST_OPTIONS


class Certainty(IntEnum):
    """Why a term is offered a spelling, which says how sure the model has to be."""

    GUESSED = 0  # kana may be this word, a homophone, a name or a piece of a word
    NUMBER = 1  # its numerals may be part of a name or an idiom
    LIKELY = 2  # it gains no kanji, but may be another word or a name
    USUAL = 3  # it is one word, but may stand in a name
    CERTAIN = 4
    RULED = 5
    RULED_IF_CONFIRMED = 6  # a rule names one of the words that it can be


class Offer(NamedTuple):
    folded: str
    options: tuple[Option, ...] = ()
    certainty: Certainty = Certainty.GUESSED
    flags: int = 0


class Source(Protocol):
    """Where the rows come from: the built-in words, or a lexicon laid over them."""

    @property
    def dictionary(self) -> Dictionary: ...

    def offer(self, term: str) -> Offer: ...


class Table:
    """Threads may share it: a row is written before its id can be found."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.ids: dict[str, int] = {}
        self.terms: list[str] = []
        self.offers: list[Offer] = []
        self.head, self.where, self.certainty, self.targets, self.hashes, self.traits = _columns(0)
        self._unpublished: dict[str, str] = {}  # compounds that no lexicon holds, each folded
        self._lock = threading.Lock()
        self._add([END])

    def __len__(self) -> int:
        return len(self.terms)

    def look_up(self, terms: Sequence[str]) -> Ids:
        ids = np.fromiter(map(self.ids.get, terms, repeat(-1)), np.intp, len(terms))
        if len(missing := (ids < 0).nonzero()[0]):
            absent = [terms[at] for at in missing.tolist()]
            self._add(absent)
            ids[missing] = list(map(self.ids.__getitem__, absent))
        return ids

    def offer(self, term: str) -> Offer:
        if term not in self.ids:
            self._add([term])
        return self.offers[self.ids[term]]

    def renew(self, terms: Iterable[str], relinked: Sequence[str]) -> None:
        """The lexicon has published these terms, and has linked words that other terms may hold."""
        unpublished = self._unpublished
        holders = (
            [term for term, folded in unpublished.items() if any(map(folded.__contains__, relinked))]
            if relinked
            else []
        )
        learned = []
        for term in (*terms, *holders):
            unpublished.pop(term, None)
            if (row := self.ids.get(term)) is None:
                continue
            if (offer := self.source.offer(term))[:-1] == self.offers[row][:-1] and offer.flags == LEARNABLE:
                learned.append(row)
            else:
                del self.ids[term]
        self.head[learned, 0] &= 0xFF ^ NEW

    def _add(self, terms: list[str]) -> None:
        with self._lock:
            first = len(self.terms)
            waiting = [term for term in dict.fromkeys(terms) if term not in self.ids]
            new = {term: row for row, term in enumerate(waiting, first)}
            offers, rows = [], []
            for term in waiting:  # it grows by the spellings that are offered
                offers.append(offer := self.source.offer(term))
                spellings = [option.spelling for option in offer.options]
                for spelling in spellings:
                    if spelling not in new and spelling not in self.ids:
                        new[spelling] = first + len(waiting)
                        waiting.append(spelling)
                rows.append(self._row(term, offer, [new.get(each) or self.ids[each] for each in spellings]))
            self._write(first, np.frombuffer(b"".join(rows), _ROW))
            self.terms += waiting
            self.offers += offers
            self.ids.update(new)

    def _row(self, term: str, offer: Offer, targets: list[int]) -> bytes:
        whole = fold(term)
        word = whole[: MAX_TERM_LENGTH + 1]
        entry = self.source.dictionary.entry(word)
        role = role_in_runs(word, entry)
        is_number = role in NUMBER_ROLES
        is_offered = bool(targets) and (not (is_number or role == GLUED) or offer.certainty >= Certainty.RULED)
        flags = FOLDS * (offer.folded != term) | OFFERED * is_offered | offer.flags
        if offer.flags != LEARNABLE and not (entry or is_number or word.isascii()):
            self._unpublished[term] = word
        where = (*(option.where for option in offer.options), *_NONE)[:MOST_OPTIONS]
        hashes, traits = describe(word, entry, is_number)
        head = flags, role, shape_of(whole), allows_after(word, entry, is_number)
        return _pack(*head, *where, offer.certainty, *(*targets, *_NONE)[:MOST_OPTIONS], *hashes, traits)

    def _write(self, first: int, rows: NDArray[np.void]) -> None:
        columns = [self.head, self.where, self.certainty, self.targets, self.hashes, self.traits]
        if first + len(rows) > len(self.head):
            larger = _columns((first + len(rows)) * 3 // 2 + 256)
            for column, old in zip(larger, columns, strict=True):
                column[:first] = old[:first]
            columns = larger
        for column, name in zip(columns, _ROW.names or (), strict=True):
            column[first : first + len(rows)] = rows[name]
        self.head, self.where, self.certainty, self.targets, self.hashes, self.traits = columns


def _columns(size: int) -> list[NDArray[Any]]:
    """Each on its own, so that gathering one reads no other."""
    return [np.zeros((size, *_ROW[name].shape), _ROW[name].base) for name in _ROW.names or ()]
