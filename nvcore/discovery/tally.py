"""Counts, contexts and examples as they are stored and sent. Tallies add up in any order, within fixed bounds."""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import TypeVar

import msgspec

from nvcore.errors import StorageError
from nvcore.text.terms import MAX_TERM_LENGTH

USAGE_FORMAT = 1
MAX_COUNTED, MAX_SAMPLED = 500_000, 50_000  # spellings; those unused for longest make room
MAX_EXAMPLES = 3  # for each spelling
CONTEXT_REACH, MAX_SAMPLES = 2, 32  # tokens on either side, and sightings whose context is kept

_ENTRIES_A_PART = {"counts": 3000, "contexts": 25, "examples": 400}  # at their largest, under a megabyte

Value = TypeVar("Value")


class Tally(msgspec.Struct, omit_defaults=True):
    format: int
    writer: str = ""
    is_whole: bool = False  # it restates all that came before, so it raises counts and does not add to them
    tokens: int = 0
    counts: dict[str, int] = {}  # the one used last is last
    contexts: dict[str, list[str]] = {}  # the tokens around each sighting, one after another
    examples: dict[str, list[str]] = {}

    def add(self, other: "Tally") -> None:
        counts, contexts = self.counts, self.contexts
        if other.is_whole:
            self.tokens = max(self.tokens, other.tokens)
            counts.update({term: times for term, times in other.counts.items() if times > counts.get(term, 0)})
        else:
            self.tokens += other.tokens
            for term, times in other.counts.items():
                if len(term) <= MAX_TERM_LENGTH:
                    counts[term] = counts.pop(term, 0) + times
        for term, tokens in other.contexts.items():
            held = contexts.pop(term, [])
            joined = max(held, tokens, key=len) if other.is_whole else held + tokens
            contexts[term] = list(map(sys.intern, joined[: 2 * CONTEXT_REACH * MAX_SAMPLES]))
        for term, examples in other.examples.items():
            self.examples[term] = list(dict.fromkeys([*self.examples.pop(term, ()), *examples]))[:MAX_EXAMPLES]
        trim(counts, MAX_COUNTED)
        trim(contexts, MAX_SAMPLED)
        trim(self.examples, MAX_SAMPLED)

    def renew(self, spelling: str) -> None:
        for table in (self.contexts, self.examples):
            if spelling in table:
                table[spelling] = table.pop(spelling)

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


def encode_tally(tally: Tally) -> bytes:
    return msgspec.msgpack.encode(tally)


def decode_tally(data: bytes) -> Tally:
    try:
        tally = msgspec.msgpack.decode(data, type=Tally)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise StorageError(f"it is damaged ({error})") from error
    if tally.format > USAGE_FORMAT:
        raise StorageError(f"it has format {tally.format} and this release reads {USAGE_FORMAT}")
    return tally


def trim(table: dict[str, Value], limit: int) -> None:
    """Drop the first entries: a tenth at a time, since a dict is slow to give them up one by one."""
    if len(table) > limit:
        kept = list(islice(table.items(), len(table) - limit + limit // 10, None))
        table.clear()
        table.update(kept)
