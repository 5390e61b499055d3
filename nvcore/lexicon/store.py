"""Where a lexicon is kept, and the one loop that changes it: decide, commit, and decide again."""

import time
from collections.abc import Awaitable, Callable
from typing import Generic, NamedTuple, Protocol, TypeVar

from nvcore.errors import NvstreamError
from nvcore.lexicon.records import Event, Record
from nvcore.lexicon.state import Lexicon

Answer = TypeVar("Answer")

PATIENCE_SECONDS = 120.0


class Store(Protocol):
    lexicon: Lexicon

    def commit(self, record: Record) -> bool:
        """False means that another record came first: decide again on the lexicon as it now is."""


class MemoryStore:
    def __init__(self, lexicon: Lexicon | None = None, on_record: Callable[[Record], None] | None = None) -> None:
        self.lexicon = Lexicon() if lexicon is None else lexicon
        self._on_record = on_record

    def commit(self, record: Record) -> bool:
        accepted = self.lexicon.apply(record)
        if accepted and self._on_record:
            self._on_record(record)
        return accepted


class Outcome(NamedTuple, Generic[Answer]):
    answer: Answer
    records: list[Record]  # those that were accepted on the way

    @property
    def events(self) -> list[Event]:
        return [event for record in self.records for event in record.events]


async def decide_and_commit_async(
    decide: Callable[[], Record | Answer],
    commit: Callable[[Record], Awaitable[bool]],
    patience: float | None = PATIENCE_SECONDS,
) -> Outcome[Answer]:
    """Commit what `decide` proposes until it answers with anything else. `patience` bounds a streak of lost races."""
    records: list[Record] = []
    losing_since = None
    while isinstance(decision := decide(), Record):
        if await commit(decision):
            records.append(decision)
            losing_since = None
        elif losing_since is None:
            losing_since = time.monotonic()
        elif patience is not None and time.monotonic() - losing_since > patience:
            raise NvstreamError("other writers kept changing the lexicon first; try again when it is less busy")
    return Outcome(decision, records)


def decide_and_commit(
    decide: Callable[[], Record | Answer], store: Store, on_record: Callable[[Record], None] | None = None
) -> Outcome[Answer]:
    """The same loop for a store that blocks. It never suspends, so it needs no event loop."""

    async def commit(record: Record) -> bool:
        accepted = store.commit(record)
        if accepted and on_record:
            on_record(record)
        return accepted

    try:
        decide_and_commit_async(decide, commit).send(None)
    except StopIteration as finished:
        outcome: Outcome[Answer] = finished.value
    return outcome
