"""The lexicon: what a log of records adds up to. Nothing here needs a model or a dictionary."""

import hashlib
from collections import defaultdict
from functools import cached_property
from typing import Self

import msgspec

from nvcore.errors import StorageError
from nvcore.lexicon.records import Event, Pins, Record, Rule
from nvcore.text.folding import FOLDING_VERSION

MAX_OPEN_SUGGESTIONS = 10_000


class LexiconData(msgspec.Struct):
    """A lexicon as a snapshot holds it."""

    version: int
    log_id: str | None
    pins: Pins | None
    roles: dict[str, str]
    canonicals: dict[str, str]
    keys: dict[str, str]
    rules: list[Rule]
    last_rule_id: int
    unsettled: list[str]
    suggestions: list[Event]


class Lexicon:
    def __init__(self) -> None:
        self.version = 0
        self.log_id: str | None = None
        self.pins: Pins | None = None
        self.roles: dict[str, str] = {}  # every term, oldest first; in upper case if the term is in `canonicals`
        self.canonicals: dict[str, str] = {}
        self.keys: dict[str, str] = {}
        self.rules: dict[int, Rule] = {}
        self.last_rule_id = 0
        self.unsettled: list[str] = []
        self.suggestions: dict[tuple[str, str], Event] = {}

    def __len__(self) -> int:
        return len(self.roles)

    def __contains__(self, term: object) -> bool:
        return term in self.roles

    @property
    def full(self) -> bool:
        return self.pins is not None and len(self.roles) >= self.pins.max_vocabulary

    def canonical(self, term: str) -> str:
        return self.canonicals.get(term, term)

    def group(self, term: str) -> list[str]:
        """The term's canonical form, then its variants."""
        canonical = self.canonical(term)
        return [canonical, *sorted(self._variants.get(canonical, ()))]

    @cached_property
    def _variants(self) -> dict[str, list[str]]:
        """Built on first use, so that opening a snapshot does not wait for it."""
        variants = defaultdict(list)
        for term, canonical in self.canonicals.items():
            variants[canonical].append(term)
        return variants

    def apply(self, record: Record) -> bool:
        """Apply the next record of the log, unless it was decided on a version that has passed."""
        if record.base < self.version:
            return False
        if record.base > self.version:
            raise StorageError(
                f"the lexicon log has lost records: it jumps from version {self.version} to {record.base}; "
                "restore it from a backup"
            )
        if record.pins:
            self.pins = _supported(record.pins)
        self.log_id = self.log_id or record.id
        self.version += 1
        self.roles.update(record.roles)
        self._move(record.canonicals)
        self.keys.update(record.keys)
        if record.unsettled is not None:
            self.unsettled = record.unsettled
        self._track_suggestions(record)
        for rule_id in record.undone:
            del self.rules[rule_id]
        for rule in record.rules:
            self.rules[rule.id] = rule
            self.last_rule_id = rule.id
        return True

    def ends_with(self, record: Record) -> bool:
        """Whether this can be the last record that was accepted."""
        return (
            record.base + 1 == self.version
            and all(term in self for term in record.roles)
            and all(self.canonical(term) == canonical for term, canonical in record.canonicals.items())
        )

    def _move(self, canonicals: dict[str, str]) -> None:
        variants = self.__dict__.get("_variants")
        for term, canonical in canonicals.items():
            previous = self.canonicals.pop(term, None)
            if variants is not None and previous is not None:
                variants[previous].remove(term)
            if term == canonical:
                self.roles[term] = self.roles[term].lower()
                continue
            self.canonicals[term] = canonical
            self.roles[term] = self.roles[term].upper()
            if variants is not None:
                variants[canonical].append(term)

    def _track_suggestions(self, record: Record) -> None:
        for event in record.events:
            if event.type == "suggested":
                self.suggestions[event.variant, event.canonical] = event
            elif event.type == "changed":
                self.suggestions.pop((event.variant, event.canonical), None)
        for rule in record.rules:
            self.suggestions.pop((rule.words[0], rule.words[-1]), None)
            self.suggestions.pop((rule.words[-1], rule.words[0]), None)
        if (excess := len(self.suggestions) - MAX_OPEN_SUGGESTIONS) > 0:
            for pair in list(self.suggestions)[:excess]:
                del self.suggestions[pair]

    def fingerprint(self) -> str:
        """Equal for two lexicons exactly when they hold the same."""
        return hashlib.sha256(msgspec.msgpack.encode(self.dump(), order="deterministic")).hexdigest()

    def dump(self) -> LexiconData:
        """The state, sharing its tables: encode it before the next record is applied."""
        return LexiconData(
            self.version,
            self.log_id,
            self.pins,
            self.roles,
            self.canonicals,
            self.keys,
            list(self.rules.values()),
            self.last_rule_id,
            self.unsettled,
            list(self.suggestions.values()),
        )

    @classmethod
    def load(cls, data: LexiconData) -> Self:
        lexicon = cls()
        lexicon.version, lexicon.log_id = data.version, data.log_id
        lexicon.pins = data.pins and _supported(data.pins)
        lexicon.roles, lexicon.canonicals, lexicon.keys = data.roles, data.canonicals, data.keys
        lexicon.rules = {rule.id: rule for rule in data.rules}
        lexicon.last_rule_id, lexicon.unsettled = data.last_rule_id, data.unsettled
        lexicon.suggestions = {(event.variant, event.canonical): event for event in data.suggestions}
        return lexicon


def _supported(pins: Pins) -> Pins:
    if pins.folding > FOLDING_VERSION:
        raise StorageError(
            f"the lexicon uses folding version {pins.folding} and this release has {FOLDING_VERSION}; upgrade nvstream"
        )
    return pins
