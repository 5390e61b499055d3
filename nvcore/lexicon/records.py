"""The records of the lexicon log, and the events that they carry.

A record holds finished answers, never questions, so applying one needs neither a model nor a dictionary.
"""

from datetime import UTC, datetime
from typing import Literal

import msgspec

from nvcore.errors import StorageError
from nvcore.reasons import Source

LOG_FORMAT = 3

EventType = Literal["discovered", "changed", "suggested"]
RuleKind = Literal["merge", "apart", "protect", "canonical", "style"]


class Event(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A variant that was discovered or suggested, or a change of a term's canonical form or keys."""

    id: str
    type: EventType
    variant: str
    canonical: str
    previous: str | None = None
    keys: tuple[str, ...] | None = None  # of `variant` as a document of its own, if they have changed
    previous_keys: tuple[str, ...] | None = None
    score: float
    source: Source
    reason: str
    lexicon_version: int
    time: str
    count: int | None = None
    canonical_count: int | None = None
    example: str | None = None  # a user's text, so it is added on the way out and never stands in the log


class Rule(msgspec.Struct, frozen=True, omit_defaults=True):
    """A curator's decision. `merge` and `apart` name two words, and the other kinds one."""

    kind: RuleKind
    words: tuple[str, ...]
    id: int = 0  # given when the rule is accepted
    time: str = ""
    request: str = ""  # a digest of the API request that added it, so that any worker knows a repeat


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


class Record(msgspec.Struct, kw_only=True, omit_defaults=True):
    """One change of the lexicon. It takes effect only if `base` is still the current version."""

    format: int
    id: str
    base: int
    judge: str = ""  # a digest of the release, model and settings that decided it; release 1 wrote none
    pins: PinnedSettings | None = None
    # The published canonical forms. They follow from the release's speller, the links and the rules.
    terms: list[str] = []
    roles: dict[str, str] = {}  # formats 1 and 2 list the terms here, each with a letter that is no longer read
    canonicals: dict[str, str] = {}  # term -> canonical form; a term without an entry is its own
    unruled: dict[str, str] = {}  # for those in `terms`: their form without rules, where that is another
    # What was learned and decided.
    links: dict[str, Link | None] = {}
    key_links: dict[str, str] = {}  # root -> the spelling whose key it takes, though the text keeps both
    keys: dict[str, str] = {}  # match key -> a term that has it
    rules: list[Rule] = []
    undone: list[int] = []
    doubts: list[tuple[str, str, bool]] = []  # suggestions that usage takes out of the queue, or puts back
    forgotten: list[str] = []
    checkpoint: bool = False  # the log starts here, with the whole lexicon at version `base`
    rejudged: bool = False  # every term has now been decided by `judge`, which also ends a migration
    # A change too large for one record names the words whose terms it has yet to reach. None leaves the list as it is.
    unsettled: list[str] | None = None  # after rules
    relinked: list[str] | None = None  # after links
    events: list[Event] = []

    def __post_init__(self) -> None:
        if self.roles:
            self.terms, self.roles = list(self.roles), {}


class _Envelope(msgspec.Struct):
    format: int


def timestamp(seconds: float | None = None) -> str:
    """In RFC 3339, as events and rules have it. By default the present."""
    moment = datetime.now(UTC) if seconds is None else datetime.fromtimestamp(seconds, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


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
