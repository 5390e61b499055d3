"""Decisions that are not in the log yet, laid over the lexicon, and the record that they become."""

import hashlib
import uuid
from collections import ChainMap, defaultdict
from collections.abc import Collection, Container, Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

from nvcore.lexicon.phrases import Terms
from nvcore.lexicon.records import LOG_FORMAT, Event, EventType, Pins, Record, Rule, Source
from nvcore.lexicon.state import Lexicon
from nvcore.text.terms import plain_form

MAX_RECORD_BYTES = 900_000  # below Kafka's default limit of a megabyte
_TARGET_BYTES = 600_000
_BYTES_OF_AN_EVENT = 400


class Why(NamedTuple):
    score: float
    source: Source
    reason: str


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Draft:
    """`forgotten` names the lexicon's terms that are being decided again; it must hold whole groups."""

    def __init__(self, lexicon: Lexicon, pins: Pins, rules: Collection[Rule], forgotten: Container[str] = ()) -> None:
        self.lexicon, self.pins, self.rules = lexicon, pins, rules
        self.forgotten = forgotten
        self.canonicals: dict[str, str] = {}  # every term that was settled here
        self.why: dict[str, Why] = {}
        self._roles: dict[str, str] = {}
        self._variants: dict[str, list[str]] = defaultdict(list)
        self._keys: dict[str, str] = {}
        self._key_of: dict[str, str] = {}
        self._suggestions: dict[str, tuple[str, Why]] = {}
        self._bytes = 0

    def __contains__(self, term: str) -> bool:
        return term in self.canonicals or (term in self.lexicon.roles and term not in self.forgotten)

    @property
    def is_large(self) -> bool:
        """Whether the record is as large as one should be."""
        return self._bytes >= _TARGET_BYTES

    def canonical(self, term: str) -> str:
        if term in self.canonicals:
            return self.canonicals[term]
        return term if term in self.forgotten else self.lexicon.canonicals.get(term, term)

    def role(self, term: str) -> str:
        return self._roles.get(term) or self.lexicon.roles[term].lower()

    def group(self, term: str) -> list[str]:
        canonical = self.canonical(term)
        members = dict.fromkeys([canonical, *self.lexicon.group(canonical), *self._variants.get(canonical, ())])
        return [member for member in members if member in self and self.canonical(member) == canonical]

    def with_key(self, key: str) -> str | None:
        """A term that has this match key."""
        for term in (key, self._keys.get(key), self.lexicon.keys.get(key)):
            if term and term in self:
                return term
        return None

    def found(self, term: str, role: str, why: Why | None = None) -> None:
        """Make the term its own canonical form."""
        self.canonicals[term] = term
        self._roles[term] = role
        self._bytes += 4 * len(term) + 8
        if why:
            self.why[term] = why

    def join(self, term: str, other: str, why: Why) -> None:
        """Put the term in the other's group. A group shares one role, so that rewriting never moves a run."""
        canonical = self.canonical(other)
        self.canonicals[term] = canonical
        self._roles[term] = self.role(canonical)
        self._variants[canonical].append(term)
        self.why[term] = why
        self._bytes += 12 * (len(term) + len(canonical)) + 4 * len(why.reason) + _BYTES_OF_AN_EVENT // 2

    def regroup(self, members: Iterable[str], head: str, why: Why) -> None:
        """Make `head` the canonical form of these settled terms."""
        if self.canonical(head) != head:
            self.found(head, self.role(head), why)
        for member in members:
            if member != head and self.canonical(member) != head:
                self.join(member, head, why)

    def add_key(self, key: str, term: str) -> None:
        if key != term and not self.with_key(key):
            self._keys[key], self._key_of[term] = term, key
            self._bytes += 4 * (len(key) + len(term)) + 8

    def suggest(self, term: str, canonical: str, why: Why) -> None:
        self._suggestions[term] = canonical, why
        self._bytes += 8 * (len(term) + len(canonical)) + _BYTES_OF_AN_EVENT

    def view(self) -> Terms:
        """The lexicon as it would be with this draft."""
        roles = {term: role if self.canonicals[term] == term else role.upper() for term, role in self._roles.items()}
        lexicon = self.lexicon
        return Terms(ChainMap(roles, lexicon.roles), ChainMap(self.canonicals, lexicon.canonicals), lexicon.version)

    def record(self, terms: Iterable[str] | None = None, base: int | None = None) -> Record:
        """How these terms (by default, all that were settled) now differ from the lexicon."""
        lexicon = self.lexicon
        record = Record(format=LOG_FORMAT, id=uuid.uuid4().hex, base=lexicon.version if base is None else base)
        if self.pins != lexicon.pins:
            record.pins = self.pins
        time = now()

        def announce(kind: EventType, variant: str, canonical: str, why: Why, previous: str | None = None) -> None:
            identity = f"{lexicon.log_id or record.id} {record.base} {kind} {variant}"
            event = Event(
                id=hashlib.blake2b(identity.encode(), digest_size=12).hexdigest(),
                type=kind,
                variant=variant,
                canonical=canonical,
                previous=previous,
                score=round(why.score, 4),
                source=why.source,
                reason=why.reason,
                lexicon_version=record.base + 1,
                time=time,
            )
            record.events.append(event)

        for term in self.canonicals if terms is None else terms:
            canonical, role, known = self.canonicals[term], self._roles[term], lexicon.roles.get(term)
            moved = canonical != lexicon.canonicals.get(term, term)
            if known is None or role != known.lower():
                record.roles[term] = role
            if moved or (canonical != term and term in record.roles):
                record.canonicals[term] = canonical
            why = self.why.get(term, _NO_LONGER)
            if known is not None and moved:
                announce("changed", term, canonical, why, lexicon.canonical(term))
            elif known is None and why.source == "curator" and term in self.why and canonical != self._unlearned(term):
                announce("changed", term, canonical, why, self._unlearned(term))
            elif moved:
                announce("discovered", term, canonical, why)
            if (key := self._key_of.get(term)) and lexicon.keys.get(key) != term:
                record.keys[key] = term
            if term in self._suggestions and (known is None or self._is_undecided(term)):
                announce("suggested", term, *self._suggestions[term])
        return record

    def _is_undecided(self, term: str) -> bool:
        """Whether a known term's suggestion goes back into the queue, as after its answer was undone."""
        pair = term, self._suggestions[term][0]
        is_answered = not self._ruled_words.isdisjoint((frozenset(pair), frozenset([term])))
        return self.canonicals[term] == term and not is_answered and pair not in self.lexicon.suggestions

    @cached_property
    def _ruled_words(self) -> set[frozenset[str]]:
        return {frozenset(rule.words) for rule in self.rules}

    def _unlearned(self, term: str) -> str:
        """What the term came out as while the lexicon did not hold it."""
        return term if self.pins.suggest_only else self.lexicon.canonical(plain_form(term))


_NO_LONGER = Why(1.0, "classifier", "judged again, and no longer a variant")
