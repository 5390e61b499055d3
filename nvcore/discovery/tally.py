"""Counts, contexts and examples as they are stored and sent. Tallies add up in any order, within fixed bounds."""

import operator
from collections.abc import Callable, Iterator
from itertools import islice, repeat
from typing import Any, TypeVar

import msgspec

from nvcore.context.descriptions import hash_of
from nvcore.errors import StorageError
from nvcore.text.folding import fold
from nvcore.text.terms import MAX_TERM_LENGTH, is_learnable

USAGE_FORMAT = 2
MAX_COUNTED, MAX_SAMPLED = 500_000, 50_000  # spellings; those unused for longest make room
BUCKETS = 1 << 18
MAX_EXAMPLES = 3  # for each spelling
CONTEXT_REACH, MAX_SAMPLES = 2, 32  # tokens on either side, and sightings whose context is kept

_ENTRIES_A_PART = {
    "counts": 3000,
    "neighbours": 500,
    "background": 50_000,
    "examples": 400,
    "places": 700,
}  # at their largest, under a megabyte

K = TypeVar("K")
Place = tuple[str, int, int]  # a record's topic, partition and offset


class Tally(msgspec.Struct, omit_defaults=True):
    format: int
    writer: str = ""
    is_whole: bool = False  # it restates all that came before, so it raises counts and does not add to them
    tokens: int = 0
    counts: dict[str, int] = {}  # of documents; the spelling used last is last
    neighbours: dict[str, list[int]] = {}  # the hashes of the tokens around each sighting, one after another
    background: dict[int, int] = {}  # how often each hash was seen at all
    contexts: dict[str, list[str]] = {}  # format 1 kept the neighbours as they were written
    examples: dict[str, list[str]] = {}
    places: dict[str, list[Place]] = {}  # of the latest records that held it, the last one first

    def add(self, other: "Tally") -> None:
        counts, contexts = self.counts, self.neighbours
        if other.is_whole:
            self.tokens = max(self.tokens, other.tokens)
            counts.update({term: times for term, times in other.counts.items() if times > counts.get(term, 0)})
        else:
            self.tokens += other.tokens
            added = other.counts
            if max(map(len, added), default=0) > MAX_TERM_LENGTH:
                added = {term: times for term, times in added.items() if len(term) <= MAX_TERM_LENGTH}
            _combine(counts, added, operator.add, counts.pop)
        _combine(self.background, other.background, max if other.is_whole else operator.add, self.background.get)
        for term, tokens in other.neighbours.items():
            held = contexts.pop(term, [])
            joined = max(held, tokens, key=len) if other.is_whole else held + tokens
            contexts[term] = joined[: 2 * CONTEXT_REACH * MAX_SAMPLES]
        for term, examples in other.examples.items():
            self.examples[term] = list(dict.fromkeys([*self.examples.pop(term, ()), *examples]))[:MAX_EXAMPLES]
        for term, places in other.places.items():
            known = self.places.pop(term, [])
            self.places[term] = list(dict.fromkeys(known + places if other.is_whole else places + known))[:MAX_EXAMPLES]
        trim(counts, MAX_COUNTED)
        for table in self._samples():
            trim(table, MAX_SAMPLED)

    def renew(self, spelling: str) -> None:
        for table in self._samples():
            if spelling in table:
                table[spelling] = table.pop(spelling)

    def forget(self, holds_it: Callable[[str], object]) -> int:
        """Drop the spellings and the sentences of which this is true, and count them."""
        terms = [(table, term) for table in (self.counts, *self._samples()) for term in filter(holds_it, table)]
        for table, term in terms:
            del table[term]
        sentences = [(examples, each) for examples in self.examples.values() for each in filter(holds_it, examples)]
        for examples, sentence in sentences:
            examples.remove(sentence)
        return len(terms) + len(sentences)

    def _samples(self) -> tuple[dict[str, Any], ...]:
        return self.neighbours, self.examples, self.places

    def parts(self) -> Iterator["Tally"]:
        """The same tally in pieces that each fit in a Kafka record. An empty one has none."""
        tokens = self.tokens
        for name, size in _ENTRIES_A_PART.items():
            items = iter(getattr(self, name).items())
            while entries := dict(islice(items, size)):
                part = Tally(self.format, self.writer, self.is_whole, tokens)
                setattr(part, name, entries)
                yield part
                tokens = 0


def _combine(
    table: dict[K, int], other: dict[K, int], join: Callable[[int, int], int], take: Callable[[K, int], int]
) -> None:
    joined = list(map(join, map(take, other, repeat(0)), other.values())) if table else None
    table.update(other if joined is None else zip(other, joined, strict=True))


def encode_tally(tally: Tally) -> bytes:
    return msgspec.msgpack.encode(tally)


def decode_tally(data: bytes) -> Tally:
    try:
        tally = msgspec.msgpack.decode(data, type=Tally)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise StorageError(f"it is damaged ({error})") from error
    if tally.format > USAGE_FORMAT:
        raise StorageError(f"it has format {tally.format} and this release reads {USAGE_FORMAT}")
    return _without_text(tally) if tally.format == 1 else tally


def is_of_release_2(data: bytes) -> bool:
    """Such a tally holds numbers and addresses, so it is to be written anew. The format is always the first field."""
    return data.startswith(b"\xa6format\x01", 1)


def _without_text(older: Tally) -> Tally:
    """Format 1 counted every token, and named the neighbours."""
    tally = Tally(USAGE_FORMAT, older.writer, older.is_whole, older.tokens)
    tally.counts = {term: times for term, times in older.counts.items() if is_learnable(term)}
    for term, times in tally.counts.items():
        tally.background[bucket_of(term)] = tally.background.get(bucket_of(term), 0) + times
    tally.neighbours = {term: list(map(bucket_of, each)) for term, each in older.contexts.items() if is_learnable(term)}
    tally.examples = {term: each for term, each in older.examples.items() if is_learnable(term)}
    return tally


def bucket_of(token: str) -> int:
    """A hash so short that many words share it. The edge of a document has 0, and so has whatever is private."""
    return hash_of(fold(token)) % BUCKETS if is_learnable(token) else 0


def trim(table: dict[Any, Any], limit: int) -> None:
    """Drop the first entries: a tenth at a time, since a dict is slow to give them up one by one."""
    if len(table) > limit:
        kept = list(islice(table.items(), len(table) - limit + limit // 10, None))
        table.clear()
        table.update(kept)
