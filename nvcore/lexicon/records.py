"""The records of the lexicon log, and the events that they carry.

A record holds finished answers, never questions, so applying one needs neither a model nor a dictionary.
"""

from typing import Literal

import msgspec

from nvcore.errors import StorageError
from nvcore.reasons import Source

# Format 2 only adds fields. A lexicon of release 1 goes on being written as format 1 until it is judged again, so
# that workers of that release can follow it during an upgrade.
LOG_FORMAT = 2

EventType = Literal["discovered", "changed", "suggested"]
RuleKind = Literal["merge", "apart", "protect", "canonical", "style"]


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
    count: int | None = None
    canonical_count: int | None = None
    example: str | None = None  # a user's text, so it is added on the way out and never stands in the log


class Rule(msgspec.Struct, frozen=True):
    """A curator's decision. `merge` and `apart` name two words, and the other kinds one."""

    kind: RuleKind
    words: tuple[str, ...]
    id: int = 0  # given when the rule is accepted
    time: str = ""


class Link(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """What was learned of a term: it is spelled `head`, because the two spellings in `pair` were judged one word."""

    head: str
    pair: tuple[str, str]
    score: float
    source: Source
    reason: str


class PinnedSettings(msgspec.Struct, frozen=True):
    """What decides an answer besides the terms, so that all readers of a log must share it."""

    folding: int
    max_vocabulary: int
    phrases: bool
    suggest_only: bool
    fold_names: bool = False
    keep: tuple[str, ...] = ()

    @property
    def of_release_1(self) -> bool:
        return self.folding == 1


class Record(msgspec.Struct, kw_only=True, omit_defaults=True):
    """One change of the lexicon. It takes effect only if `base` is still the current version."""

    format: int
    id: str
    base: int
    judge: str = ""  # a digest of the release, model and settings that decided it; release 1 wrote none
    pins: PinnedSettings | None = None
    # The published keys. They follow from the release's speller, the links and the rules.
    roles: dict[str, str] = {}  # term -> its part in a phrase; see nvcore.dictionary.roles
    canonicals: dict[str, str] = {}  # term -> canonical form; a term without an entry is its own
    unruled: dict[str, str] = {}  # for the terms in `roles`: their form without rules, where that is another
    # What was learned and decided.
    links: dict[str, Link | None] = {}
    keys: dict[str, str] = {}  # match key -> a term that has it
    rules: list[Rule] = []
    undone: list[int] = []
    doubts: list[tuple[str, str, bool]] = []  # suggestions that usage takes out of the queue, or puts back
    forgotten: list[str] = []
    checkpoint: bool = False  # the log starts here, with the whole lexicon at version `base`
    rejudged: bool = False  # every term has now been decided by `judge`
    # A change too large for one record names the words whose terms it has yet to reach. None leaves the list as it is.
    unsettled: list[str] | None = None  # after rules
    relinked: list[str] | None = None  # after links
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
