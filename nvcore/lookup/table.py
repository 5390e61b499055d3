"""A row for each term that has been met: what it may become, and what the model knows of it.

A row is worked out once and never changes. A term whose answer moves gets a new one.
"""

import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from itertools import compress, count, filterfalse, repeat
from typing import Any, Protocol

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from nvcore.context.descriptions import HASHES, TRAITS, Described, describe, hash_of
from nvcore.dictionary.builtin import Dictionary, Option
from nvcore.lookup.roles import GLUED, NUMBER_ROLES, allows_after, role_in_runs
from nvcore.text.folding import fold
from nvcore.text.protected import END, shape_of
from nvcore.text.terms import MAX_TERM_LENGTH

MOST_OPTIONS, HEAD_BYTES = 3, 4
# A token that is `OFFERED` another spelling on its own. A number is offered one only with all its tokens.
FOLDS, OFFERED = 1, 2
LEARNABLE, NEW = 4, 8  # whether a lexicon may hold the term, and has yet to
OUTDATED = 16  # the term's answer has moved, and it needs another row
STARTS_PHRASE, IN_PHRASE = 32, 64  # it may start a term of the phrasebook, or go on with one
_GROWTH = 0.02  # fewer new rows are quicker to work out again than all are to write

Ids = NDArray[np.intp]
Weighed = tuple[NDArray[np.float64], NDArray[np.float64]]  # the log-odds of some rewrites, and those that they need

_COLUMNS = {
    "head": (np.uint8, HEAD_BYTES),  # the flags, the role, the shape, and what may follow it
    "where": (np.uint8, MOST_OPTIONS),
    "targets": (np.intp, MOST_OPTIONS),
    "hashes": (np.float64, HASHES),
    "traits": (np.uint8, TRAITS),
    "is_described": (np.uint8, None),  # the two above wait until the model asks, since it sees few of the rows
    "certainty": (np.uint8, None),
    "spelling": (np.int64, None),  # a hash of the folded term
}


class Certainty(IntEnum):
    """Why a term is offered a spelling, which says how sure the model has to be."""

    GUESSED = 0  # kana may be this word, a homophone, a name or a piece of a word
    NUMBER = 1  # its numerals may be part of a name or an idiom
    LIKELY = 2  # it gains no kanji, but may be another word or a name
    USUAL = 3  # it is one word, but may stand in a name
    REGULAR = 4  # the same, and the two differ only in an old kanji or a last ー, so the dictionary cannot be wrong
    CERTAIN = 5
    RULED = 6
    RULED_IF_CONFIRMED = 7  # a rule names one of the words that it can be, and its spelling is the last option


class Offer(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    folded: str
    options: tuple[Option, ...] = ()
    certainty: Certainty = Certainty.GUESSED
    flags: int = 0


class Rows(msgspec.Struct, array_like=True):
    """A table as a file holds it."""

    terms: list[str]
    offers: dict[int, Offer]  # by row, but for the many terms that are offered nothing
    columns: list[memoryview]
    canonicals: dict[str, str]  # the lexicon's, when the rows were worked out


class Source(Protocol):
    """Where the rows come from: the built-in words, or a lexicon laid over them."""

    @property
    def dictionary(self) -> Dictionary: ...

    @property
    def phrase_flags(self) -> Mapping[str, int]: ...

    def offer(self, term: str) -> Offer: ...


class Table:
    """Threads may share it: a row is written before its id can be found."""

    head: NDArray[np.uint8]
    where: NDArray[np.uint8]
    targets: Ids
    hashes: NDArray[np.float64]
    traits: NDArray[np.uint8]
    is_described: NDArray[np.uint8]
    certainty: NDArray[np.uint8]
    spelling: NDArray[np.int64]

    def __init__(self, source: Source, rows: Rows | None = None) -> None:
        self.source = source
        self.terms = rows.terms if rows else []
        self.offers = list(map(Offer, self.terms, repeat(()), repeat(Certainty.GUESSED), repeat(LEARNABLE)))
        for row, offer in rows.offers.items() if rows else ():
            self.offers[row] = offer
        self.ids = dict(zip(self.terms, count()))
        self._unpublished: dict[str, str] = {}  # compounds that no lexicon holds, each folded
        self.weighed: dict[bytes, Weighed] = {}  # by the rows that the model saw
        self._lock = threading.Lock()
        for name, column in _columns(len(self.terms)).items():
            setattr(self, name, column)
        for name, data in zip(_COLUMNS, rows.columns if rows else (), strict=False):
            column = getattr(self, name)
            column[: len(self)] = np.frombuffer(data, column.dtype).reshape(len(self), *column.shape[1:])
        for row in (self.head[:, 0] & OUTDATED).nonzero()[0].tolist():  # saved only as what another is offered
            if self.ids.get(self.terms[row]) == row:
                del self.ids[self.terms[row]]
        self._flag_phrases()
        self._add([END])
        self._read = len(self) if rows else 0

    def __len__(self) -> int:
        return len(self.terms)

    def look_up(self, terms: Sequence[str]) -> Ids:
        try:
            return np.fromiter(map(self.ids.__getitem__, terms), np.intp, len(terms))
        except KeyError:
            self._add(filterfalse(self.ids.__contains__, terms))
        return np.fromiter(map(self.ids.__getitem__, terms), np.intp, len(terms))

    def described(self, rows: Ids) -> Described:
        if 0 in self.is_described.take(rows).tobytes():
            with self._lock:
                new = np.fromiter(set(rows[self.is_described.take(rows) == 0].tolist()), np.intp)
                words = [fold(self.terms[row])[: MAX_TERM_LENGTH + 1] for row in new.tolist()]
                entries = map(self.source.dictionary.entry, words)
                are_numbers = map(NUMBER_ROLES.__contains__, self.head[new, 1].tobytes())
                self.hashes[new], self.traits[new] = describe(words, entries, are_numbers)
                self.is_described[new] = 1
        return Described(self.hashes.take(rows, 0), self.traits.take(rows, 0))

    def current(self, ids: Ids) -> Ids:
        """The rows that these rows' terms have now."""
        outdated, ids = (self.head[ids, 0] & OUTDATED).nonzero()[0], ids.copy()
        ids[outdated] = self.look_up([self.terms[row] for row in ids[outdated].tolist()])
        return ids

    def offer(self, term: str) -> Offer:
        if term not in self.ids:
            self._add([term])
        return self.offers[self.ids[term]]

    def renew(self, source: Source, terms: Iterable[str], relinked: Sequence[str]) -> None:
        """The lexicon has published these terms, and has linked words that other terms may hold."""
        has_other_phrases, self.source = source.phrase_flags is not self.source.phrase_flags, source
        if has_other_phrases:
            self._flag_phrases()
        unpublished, learned, moved = self._unpublished, [], []
        candidates = unpublished.items() if relinked else ()
        holders = [term for term, folded in candidates if any(map(folded.__contains__, relinked))]
        for term in (*terms, *holders):
            unpublished.pop(term, None)
            if (row := self.ids.get(term)) is not None:
                if self.source.offer(term) == replace(self.offers[row], flags=LEARNABLE):
                    learned.append(row)
                else:
                    moved.append(term)
        self.head[learned, 0] &= 0xFF ^ NEW
        self.outdate(moved)

    def outdate(self, terms: Iterable[str]) -> None:
        """These get new rows when they are next met."""
        self.head[[self.ids.pop(term) for term in terms if term in self.ids], 0] |= OUTDATED

    @property
    def is_worth_saving(self) -> bool:
        """Whether `published_rows` has clearly more than the table started with."""
        flags = self.head[self._read : len(self), 0]
        return bool(np.count_nonzero(flags & (LEARNABLE | NEW) == LEARNABLE) > _GROWTH * self._read)

    def published_rows(self, canonicals: dict[str, str]) -> Rows:
        """Those of the terms that the lexicon holds, and of what they are offered. No number or id is among them."""
        live = np.fromiter(self.ids.values(), np.intp, len(self.ids))
        is_kept = np.zeros(len(self), bool)
        is_kept[0] = is_kept[live[self.head[live, 0] & (LEARNABLE | NEW) == LEARNABLE]] = True
        targets = self.targets[: len(self)]
        while not is_kept[targets[is_kept]].all():
            is_kept[targets[is_kept]] = True
        kept = is_kept.nonzero()[0]
        columns = {name: getattr(self, name)[kept] for name in _COLUMNS}
        columns["targets"] = (is_kept.cumsum() - 1)[columns["targets"]]
        terms = list(compress(self.terms, is_kept.tolist()))
        offers = {
            row: offer
            for row, offer in enumerate(compress(self.offers, is_kept.tolist()))
            if offer.options or offer.certainty or offer.folded != terms[row]
        }
        return Rows(terms, offers, [column.data.cast("B") for column in columns.values()], canonicals)

    def _flag_phrases(self) -> None:
        """The pieces of phrases are far fewer than the rows, so they are looked up."""
        flags, pieces = self.head[: len(self), 0], self.source.phrase_flags
        flags &= 0xFF ^ STARTS_PHRASE ^ IN_PHRASE
        if pieces:
            rows = [*filter(None, map(self.ids.get, pieces)), *(flags & FOLDS).nonzero()[0].tolist()]
            flags[rows] |= np.array([pieces.get(self.offers[row].folded, 0) for row in rows], np.uint8)

    def _add(self, terms: Iterable[str]) -> None:
        with self._lock:
            first, ids, offer_of = len(self.terms), self.ids, self.source.offer
            waiting = [term for term in dict.fromkeys(terms) if term not in ids]
            new, offers = dict(zip(waiting, count(first))), []
            for term in waiting:  # it grows by the spellings that are offered
                offers.append(offer := offer_of(term))
                for option in offer.options:
                    if option.spelling not in new and option.spelling not in ids:
                        new[option.spelling] = first + len(waiting)
                        waiting.append(option.spelling)
            if waiting:
                self._make_room(first + len(waiting))
                self._write(first, waiting, offers, new)
            self.terms += waiting
            self.offers += offers
            ids.update(new)

    def _write(self, first: int, terms: list[str], offers: list[Offer], new: dict[str, int]) -> None:
        entry_of, heads, spellings = self.source.dictionary.entry, bytearray(), self.spelling.data
        phrase_flags = self.source.phrase_flags
        for row, term, offer in zip(count(first), terms, offers):
            entry = entry_of(word := (whole := fold(term))[: MAX_TERM_LENGTH + 1])
            is_number = (role := role_in_runs(word, entry)) in NUMBER_ROLES
            spellings[row] = hash_of(word)
            flags = offer.flags | FOLDS * (offer.folded != term) | phrase_flags.get(offer.folded, 0)
            if offer.options:
                flags |= OFFERED * (not (is_number or role == GLUED) or offer.certainty >= Certainty.RULED)
                self.certainty[row] = offer.certainty.value
                for slot, option in enumerate(offer.options):
                    self.where[row, slot] = option.where
                    self.targets[row, slot] = new.get(option.spelling) or self.ids[option.spelling]
            if offer.flags != LEARNABLE and not (entry or is_number or word.isascii()):
                self._unpublished[term] = word
            heads.extend((flags, role, shape_of(whole), allows_after(word, entry, is_number)))
        self.head.data.cast("B")[first * HEAD_BYTES : first * HEAD_BYTES + len(heads)] = heads

    def _make_room(self, size: int) -> None:
        if size > len(self.head):
            for name, column in _columns(size).items():
                column[: len(self)] = getattr(self, name)[: len(self)]
                setattr(self, name, column)


def flagged(flag: int) -> bytes:
    """A pattern for the flags that hold this one. On one sentence a search is far quicker than NumPy."""
    return b"[%b]" % re.escape(bytes(flags for flags in range(256) if flags & flag))


def _columns(size: int) -> dict[str, NDArray[Any]]:
    """Each on its own, so that gathering one reads no other. They have room to grow."""
    size = size * 3 // 2 + 256
    return {name: np.zeros((size, width) if width else size, kind) for name, (kind, width) in _COLUMNS.items()}
