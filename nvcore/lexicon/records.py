"""The records of the lexicon log, and the events that they carry.

A record holds finished answers, never questions, so applying one needs neither a model nor a dictionary.
"""

from typing import Literal

import msgspec

from nvcore.errors import StorageError

LOG_FORMAT = 1

EventType = Literal["discovered", "changed", "suggested"]
Source = Literal["folding", "dictionary", "classifier", "curator"]
RuleKind = Literal["merge", "apart", "protect", "canonical"]


class Event(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A variant that was discovered or suggested, or a change of a term's canonical form."""

    id: str
    type: EventType
    variant: str
    canonical: str
    previous: str | None = None
    score: float
    source: Source
    reason: str
    lexicon_version: int
    time: str


class Rule(msgspec.Struct, frozen=True):
    """A curator's decision. `merge` and `apart` name two words, `protect` and `canonical` one."""

    kind: RuleKind
    words: tuple[str, ...]
    id: int = 0  # given when the rule is accepted
    time: str = ""


class Pins(msgspec.Struct, frozen=True):
    """What decides an answer besides the terms, so that all readers of a log must share it."""

    folding: int
    max_vocabulary: int
    phrases: bool
    suggest_only: bool


class Record(msgspec.Struct, kw_only=True, omit_defaults=True):
    """One change of the lexicon. It takes effect only if `base` is still the current version."""

    format: int
    id: str
    base: int
    pins: Pins | None = None
    roles: dict[str, str] = {}  # term -> its part in a phrase; see nvcore.lexicon.roles
    canonicals: dict[str, str] = {}  # term -> canonical form; a term without an entry is its own
    keys: dict[str, str] = {}  # match key -> a term that has it
    rules: list[Rule] = []
    undone: list[int] = []
    unsettled: list[str] | None = None  # words whose compounds a rule has yet to reach; None leaves it as it is
    events: list[Event] = []


class _Envelope(msgspec.Struct):
    format: int


def encode_record(record: Record) -> bytes:
    """The record as one line of JSON."""
    return msgspec.json.encode(record)


def decode_record(data: bytes) -> Record:
    """Read a record, refusing one that is damaged or that a newer release wrote."""
    try:
        found = msgspec.json.decode(data, type=_Envelope).format
        if found > LOG_FORMAT:
            raise StorageError(f"the lexicon has format {found} and this release reads {LOG_FORMAT}; upgrade nvstream")
        return msgspec.json.decode(data, type=Record)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise StorageError(f"a lexicon record is damaged ({error}); restore the log from a backup") from error
