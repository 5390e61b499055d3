"""Commits a re-judgement while workers go on learning.

Judging a whole vocabulary takes longer than the pause between two new words, so a plain compare-and-set would lose
every time. A record is moved up to the current version instead, as long as nothing that it is about has changed.
"""

from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b

from msgspec.structs import replace

from nvcore.errors import NvstreamError
from nvcore.lexicon.records import Record
from nvcore.lexicon.state import Lexicon
from streams.cli.store import Store

FRUITLESS_JUDGEMENTS = 5
RACES_PER_RECORD = 100


def commit_all(propose: Callable[[], Iterable[Record]], store: Store) -> Iterator[Record]:
    """Yields each record as it was accepted."""
    fruitless = 0
    while fruitless < FRUITLESS_JUDGEMENTS:
        fruitless += 1
        overtaken = False
        # The records of one judgement share no group, so each stands or falls alone.
        for record, premises in [(record, _premises(record, store.lexicon)) for record in propose()]:
            if accepted := _insist(record, premises, store):
                fruitless = 0
                yield accepted
            else:
                overtaken = True
                if record.pins:  # the others presuppose its settings
                    break
        if not overtaken:
            return
    raise NvstreamError(
        f"other writers changed the same words first, {FRUITLESS_JUDGEMENTS} times in a row; what was printed is in "
        "force. Run it again when fewer new words arrive, or with the workers stopped"
    )


def _premises(record: Record, lexicon: Lexicon) -> object:
    """What the lexicon says of the rules, and of the terms and keys that the record names."""
    terms = {*record.roles, *record.canonicals, *record.canonicals.values(), *record.keys.values()}
    return (
        list(lexicon.rules),
        {term: (lexicon.roles.get(term), lexicon.group(term)) for term in terms},
        [lexicon.keys.get(key) for key in record.keys],
    )


def _insist(record: Record, premises: object, store: Store) -> Record | None:
    for _ in range(RACES_PER_RECORD):
        if _premises(record, store.lexicon) != premises:
            break
        if store.commit(moved := _moved(record, store.lexicon.version)):
            return moved
    return None


def _moved(record: Record, base: int) -> Record:
    """The record on another version. An event's id goes with its version, so it changes too."""
    if base == record.base:
        return record
    ids = (blake2b(f"{event.id} {base}".encode(), digest_size=12).hexdigest() for event in record.events)
    events = [replace(event, id=next(ids), lexicon_version=base + 1) for event in record.events]
    return replace(record, base=base, events=events)
