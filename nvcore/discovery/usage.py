"""How the stream uses each spelling: in how many documents, beside which words, and in a few of its sentences.

No answer depends on this, only what is learned next. So it is approximate, lives outside the lexicon's log, and is
shared as tallies that add up in any order.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import accumulate, islice

import msgspec
import numpy as np
from numpy.typing import NDArray

from nvcore.discovery.privacy import public_rows
from nvcore.discovery.tally import (
    BUCKETS,
    CONTEXT_REACH,
    MAX_EXAMPLES,
    MAX_SAMPLED,
    MAX_SAMPLES,
    USAGE_FORMAT,
    Place,
    Tally,
    trim,
)
from nvcore.lexicon.records import Event
from nvcore.lookup.table import LEARNABLE, Ids, Table
from nvcore.pairs.contexts import ContextVector
from nvcore.rewriting import Batch
from nvcore.text.protected import END

EXAMPLE_REACH = 24  # characters on either side of a spelling

_SENTENCE_END = re.compile("(?<=[。！？])")
_SAMPLE = 2 * CONTEXT_REACH
_AROUND = np.array([*range(-1, -1 - CONTEXT_REACH, -1), *range(CONTEXT_REACH)])  # from a span's start and its end
_MIXERS = np.random.default_rng(0).integers(1 << 61, 1 << 62, 1 + _SAMPLE)
_TOKENS_A_RENEWAL = 500_000


class _RowCounts:
    """What has been seen of a table's rows since they were last added to a tally."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.documents = self.sightings = np.zeros(0, np.int64)

    def add(self, batch: Batch, ids: Ids, run_ids: Ids) -> None:
        if len(self.documents) < len(self.table):
            more = np.zeros(len(self.table.head) - len(self.documents), np.int64)
            self.documents, self.sightings = np.append(self.documents, more), np.append(self.sightings, more)
        np.add.at(self.sightings, ids, 1)
        np.add.at(self.documents, _once_a_document(batch, ids, run_ids), 1)

    def count(self, spelling: str) -> int:
        row = self.table.ids.get(spelling, len(self.documents))
        return int(self.documents[row]) if row < len(self.documents) and self.table.head[row, 0] & LEARNABLE else 0

    def move_to(self, tally: Tally) -> None:
        """The tally has no counts yet."""
        table, rows = self.table, self.documents.nonzero()[0]
        rows = rows[table.head[rows, 0] & LEARNABLE > 0]
        terms = list(map(table.terms.__getitem__, rows.tolist()))
        tally.counts = dict(zip(terms, self.documents[rows].tolist(), strict=True))
        if len(tally.counts) < len(terms):  # a term whose answer has moved has several rows
            tally.counts = dict.fromkeys(terms, 0)
            for term, documents in zip(terms, self.documents[rows].tolist(), strict=True):
                tally.counts[term] += documents
        sightings = np.bincount(_buckets(table, rows), self.sightings[rows]).astype(np.int64)
        buckets = sightings.nonzero()[0]
        tally.background = dict(zip(buckets.tolist(), sightings[buckets].tolist(), strict=True))
        self.documents[:] = self.sightings[:] = 0


class Usage:
    """Every spelling that a lexicon may hold is counted. Contexts and examples are kept of those that are watched.

    An example is the place of a record, if `origins` gives one, and a sentence only with `keeps_examples`.
    """

    def __init__(self, keeps_examples: bool = False) -> None:
        self.keeps_examples = keeps_examples
        self.origins: Callable[[int], Place] | None = None  # of the next batch's documents, by their number
        self._total = Tally(USAGE_FORMAT)
        self._unshared: Tally | None = None
        self._window = Tally(USAGE_FORMAT)  # with `_rows`, what this process has seen since the last fold
        self._rows: _RowCounts | None = None
        self._watched: dict[str, None] = {}
        self._is_watched = np.zeros(0, bool)  # for each row
        self._sampled = np.zeros(1 << 18, np.int64)  # hashes of recent samples, so that a repeat costs little
        self._placing_at = 0  # in tokens

    @property
    def tokens(self) -> int:
        return self._total.tokens + self._window.tokens

    def count(self, spelling: str) -> int:
        """The documents that held it, so that no one document decides anything."""
        return self._total.counts.get(spelling, 0) + (self._rows.count(spelling) if self._rows else 0)

    def counter_with(self, batch: Batch) -> Callable[[str], int]:
        """`count`, as it will be once the batch is observed."""
        rows, size = batch.table.ids, len(batch.table)
        in_batch = cache(lambda: np.sort(_once_a_document(batch, *public_rows(batch))))

        def count(spelling: str) -> int:
            row = rows.get(spelling, size)
            first, last = in_batch().searchsorted((row, row + 1)).tolist()
            return self.count(spelling) + int(last - first)

        return count

    def examples(self, spelling: str) -> list[str]:
        found = [*self._total.examples.get(spelling, ()), *self._window.examples.get(spelling, ())]
        return list(dict.fromkeys(found))[:MAX_EXAMPLES]

    def places(self, spelling: str) -> list[Place]:
        """Of the latest records that held it."""
        found = [*self._window.places.get(spelling, ()), *self._total.places.get(spelling, ())]
        return list(dict.fromkeys(found))[:MAX_EXAMPLES]

    def samples(self, spelling: str) -> int:
        """How many of its sightings the sketch of its contexts holds."""
        return len(self._neighbours(spelling)) // _SAMPLE

    def similarity(self, first: str, second: str) -> float | None:
        """Of two spellings' contexts, or None if one has had no telling neighbours."""
        if self._window.tokens > self._total.tokens:  # shares of all tokens move slowly, and a fold is dear
            self._fold()
        return self._vector(first).cosine(self._vector(second))

    def recent(self, limit: int) -> set[str]:
        self._fold()
        return set(islice(reversed(self._total.counts), limit))

    def illustrated(self, event: Event) -> Event:
        examples = self.examples(event.variant)
        return msgspec.structs.replace(event, example=examples[0]) if examples else event

    def watch(self, spellings: Iterable[str]) -> None:
        """Sample these from now on, and drop what is held of them last."""
        for spelling in spellings:
            for tally in filter(None, (self._total, self._unshared)):
                tally.renew(spelling)
            if spelling not in self._watched and self.samples(spelling) < MAX_SAMPLES:
                self._watched[spelling] = None
                if self._rows and (row := self._rows.table.ids.get(spelling, math.inf)) < len(self._is_watched):
                    self._is_watched[int(row)] = True
        trim(self._watched, MAX_SAMPLED)

    def observe(self, batch: Batch) -> None:
        table = batch.table
        if not self._rows or self._rows.table is not table:
            self._fold()
            self._rows, self._is_watched = _RowCounts(table), np.zeros(0, bool)
        if new := table.terms[len(self._is_watched) :]:
            self._is_watched = np.append(self._is_watched, list(map(self._watched.__contains__, new)))
        ids, run_ids = public_rows(batch)
        self._rows.add(batch, ids, run_ids)
        self._window.tokens += len(batch.tokens) - 2 * len(batch.starts)
        self._sample(batch, ids, run_ids)
        if self.origins and self.tokens >= self._placing_at:
            self._renew_places(batch, ids, run_ids)

    def forget(self, holds_it: Callable[[str], object]) -> None:
        """Drop the spellings and the sentences of which this is true."""
        self._fold()
        for tally in filter(None, (self._total, self._unshared)):
            tally.forget(holds_it)
        self._watched = {term: None for term in self._watched if not holds_it(term)}

    def _renew_places(self, batch: Batch, ids: Ids, run_ids: Ids) -> None:
        """Kafka deletes old records, so now and then a spelling that has its samples is given a later place."""
        self._placing_at = self.tokens + _TOKENS_A_RENEWAL
        rows, first = np.unique(np.concatenate((ids, run_ids)), return_index=True)
        for row, at in zip(rows.tolist(), first.tolist(), strict=True):
            if (term := batch.table.terms[row]) in self._total.places:
                self._keep_place(term, batch.document_at(at if at < len(ids) else batch.runs[at - len(ids)][0]))

    def _sample(self, batch: Batch, ids: Ids, run_ids: Ids) -> None:
        """One sighting a document, and each context once, so that repeating a line is no evidence."""
        rows, spans = _sightings(batch, ids, run_ids, self._is_watched)
        if not len(rows):
            return
        contexts = _buckets(batch.table, ids[spans.repeat(CONTEXT_REACH, axis=1) + _AROUND])
        keys = (np.column_stack((rows, contexts)) * _MIXERS).sum(axis=1)
        slots = keys >> 40 & len(self._sampled) - 1
        is_new = self._sampled[slots] != keys
        self._sampled[slots] = keys
        sampled: set[tuple[str, int]] = set()
        for row, (start, end), context in zip(
            *(each[is_new].tolist() for each in (rows, spans, contexts)), strict=True
        ):
            held = self._neighbours(term := batch.table.terms[row])
            if len(held) >= _SAMPLE * MAX_SAMPLES or term not in self._watched:
                self._watched.pop(term, None)
                self._is_watched[row] = False
            elif (place := (term, batch.document_at(start))) not in sampled:
                sampled.add(place)
                if tuple(context) not in zip(*[iter(held)] * _SAMPLE, strict=False):
                    self._window.neighbours.setdefault(term, []).extend(context)
                self._keep_place(term, place[1])
                self._keep_example(term, batch.tokens, start, end, MAX_EXAMPLES)

    def illustrate(self, spellings: Iterable[str], batch: Batch) -> None:
        """Take one example of each now, for an event that leaves before the batch is observed."""
        rows, known = batch.table.ids, self.examples if self.keeps_examples else self.places
        if (self.keeps_examples or self.origins) and (
            new := [rows[s] for s in spellings if s in rows and not known(s)]
        ):
            wanted = np.zeros(len(batch.table), bool)
            wanted[new] = True
            found, spans = _sightings(batch, *public_rows(batch), wanted)
            for row, (start, end) in zip(found.tolist(), spans.tolist(), strict=True):
                term = batch.table.terms[row]
                self._keep_place(term, batch.document_at(start))
                self._keep_example(term, batch.tokens, start, end, 1)

    def add(self, tally: Tally, is_own: bool = False) -> None:
        """Take in what another process saw or, if it `is_own`, what this one has yet to share."""
        if tally.is_whole:
            self._fold()
        if not self.keeps_examples:
            tally = msgspec.structs.replace(tally, examples={})
        self._total.add(tally)
        if is_own and self._unshared:
            self._unshared.add(tally)

    def start_sharing(self) -> None:
        self._unshared = Tally(USAGE_FORMAT)

    def take_unshared(self, with_counts: bool = True) -> Tally:
        """What this process has seen since it was last asked. Examples alone are far quicker to take."""
        assert self._unshared
        if not with_counts:
            examples, self._window.examples = self._window.examples, {}
            self.add(Tally(USAGE_FORMAT, examples=examples), is_own=True)
            examples, self._unshared.examples = self._unshared.examples, {}
            return Tally(USAGE_FORMAT, examples=examples)
        self._fold()
        unshared, self._unshared = self._unshared, Tally(USAGE_FORMAT)
        return unshared

    def whole(self) -> Tally:
        self._fold()
        return self._total

    def _fold(self) -> None:
        window, self._window = self._window, Tally(USAGE_FORMAT)
        if self._rows and window.tokens:
            self._rows.move_to(window)
        self.add(window, is_own=True)

    def _neighbours(self, spelling: str) -> list[int]:
        return self._total.neighbours.get(spelling, []) + self._window.neighbours.get(spelling, [])

    def _keep_place(self, term: str, document: int) -> None:
        if self.origins:
            places = self._window.places
            places[term] = list(dict.fromkeys([self.origins(document), *places.get(term, ())]))[:MAX_EXAMPLES]

    def _keep_example(self, term: str, tokens: list[str], start: int, end: int, most: int) -> None:
        if self.keeps_examples and len(self.examples(term)) < most:
            example = excerpt(tokens, start, end)
            if example not in self.examples(term):
                self._window.examples.setdefault(term, []).append(example)

    def _vector(self, spelling: str) -> ContextVector:
        seen, background = Counter(self._neighbours(spelling)), self._total.background
        share = seen.total() / max(self._total.tokens, 1)
        del seen[0]  # tokens that are never kept, which tell nothing
        expected = [share * max(background.get(bucket, 0), times) for bucket, times in seen.items()]
        return ContextVector.of(list(seen), list(seen.values()), expected)


def excerpt(tokens: Sequence[str], start: int, end: int) -> str:
    """These tokens, with a little of their sentence on either side."""
    before = "".join(tokens[max(start - EXAMPLE_REACH, 0) : start]).rpartition(END)[2][-EXAMPLE_REACH:]
    after = "".join(tokens[end : end + EXAMPLE_REACH]).partition(END)[0][:EXAMPLE_REACH]
    return "".join((_SENTENCE_END.split(before)[-1], *tokens[start:end], _SENTENCE_END.split(after)[0]))


def example_in(tokens: Sequence[str], spelling: str) -> str | None:
    """The excerpt around the first tokens that are this spelling."""
    for start, token in enumerate(tokens):
        if token and spelling.startswith(token):
            joined = list(accumulate(tokens[start : start + len(spelling)]))
            if spelling in joined:
                return excerpt(tokens, start, start + joined.index(spelling) + 1)
    return None


def documents_with_each_term(batch: Batch) -> dict[str, int]:
    """Of the terms that a lexicon may hold, in the order of the text."""
    public = public_rows(batch)
    counts, table = np.bincount(_once_a_document(batch, *public), minlength=1), batch.table
    rows = np.concatenate(public)
    rows = np.array(list(dict.fromkeys(rows[table.head[rows, 0] & LEARNABLE > 0].tolist())), np.intp)
    return dict(zip(map(table.terms.__getitem__, rows.tolist()), counts[rows].tolist(), strict=True))


def _once_a_document(batch: Batch, ids: Ids, run_ids: Ids) -> Ids:
    starts = np.array(batch.starts)
    documents = np.repeat(np.arange(len(starts)), np.diff(starts, prepend=0))
    keys = np.concatenate((documents << 32 | ids, documents[batch.spans[:, 0]] << 32 | run_ids))
    keys.sort()
    rows: Ids = keys[1:][keys[1:] != keys[:-1]] & 0xFFFFFFFF
    return rows


def _buckets(table: Table, rows: Ids) -> NDArray[np.int64]:
    """As `nvcore.discovery.tally.bucket_of` gives them."""
    return np.where(table.head[rows, 0] & LEARNABLE, table.spelling[rows] % BUCKETS, 0)


def _sightings(batch: Batch, ids: Ids, run_ids: Ids, is_wanted: NDArray[np.bool_]) -> tuple[Ids, Ids]:
    """Their rows, and their spans."""
    places, runs = is_wanted.take(ids).nonzero()[0], is_wanted.take(run_ids).nonzero()[0]
    spans = np.array([batch.runs[at] for at in runs.tolist()], np.intp).reshape(-1, 2)
    return np.concatenate((ids[places], run_ids[runs])), np.concatenate((places[:, None] + (0, 1), spans))
