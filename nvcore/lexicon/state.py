"""The lexicon: what a log of records adds up to. Nothing here needs a model or a dictionary."""

import hashlib
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Self

import msgspec

from nvcore.errors import StorageError
from nvcore.lexicon.records import LOG_FORMAT, Event, Link, PinnedSettings, Record, Rule
from nvcore.text.folding import FOLDING_VERSION
from nvcore.text.scripts import has_kanji

MAX_SUGGESTIONS = 10_000
_BLOCK_CHARACTERS = 1 << 16
_JOURNAL_RECORDS = 64


class LexiconData(msgspec.Struct):
    """A lexicon as a snapshot holds it. Older formats lack some of the fields that have defaults."""

    version: int
    log_id: str | None
    pins: PinnedSettings | None
    canonicals: dict[str, str]
    keys: dict[str, str]
    rules: list[Rule]
    last_rule_id: int
    unsettled: list[str]
    suggestions: list[Event]
    unruled: dict[str, str] = {}
    links: dict[str, Link] = {}
    key_links: dict[str, str] = {}
    relinked: list[str] = []
    judges: list[str] = msgspec.field(default_factory=lambda: [""])
    has_gaps: bool = False
    doubted: list[tuple[str, str]] = []
    terms: list[str] = []
    roles: dict[str, str] = {}  # formats 1 and 2 list the terms here
    format: int = 1


class Changes(NamedTuple):
    terms: list[str]  # those that were published, for the first time or again
    relinked: list[str]


class Lexicon:
    def __init__(self) -> None:
        self.version = 0
        self.log_id: str | None = None
        self.pins: PinnedSettings | None = None
        self.format = LOG_FORMAT  # that of the release which last decided all its answers
        self.terms: dict[str, None] = {}  # oldest first
        self.canonicals: dict[str, str] = {}
        self.unruled: dict[str, str] = {}
        self.links: dict[str, Link] = {}
        self.key_links: dict[str, str] = {}
        self.keys: dict[str, str] = {}
        self.rules: dict[int, Rule] = {}
        self.last_rule_id = 0
        self.unsettled: list[str] = []
        self.relinked: list[str] = []
        self.suggested: dict[tuple[str, str], Event] = {}  # answered ones too, so that an undo brings them back
        self.doubted: set[tuple[str, str]] = set()  # those that usage speaks against
        self.judges: set[str] = set()
        self.has_gaps = False  # whether a term may have been answered that it does not hold
        self.forgettings = 0  # tells an index over the terms to start again
        self.latest_ids: deque[str] = deque(maxlen=_JOURNAL_RECORDS)  # of the records that it accepted
        self._blocks, self._terms_in_blocks = ["\n"], 0
        self._journal: deque[Changes] = deque(maxlen=_JOURNAL_RECORDS)

    def __len__(self) -> int:
        return len(self.terms)

    def __contains__(self, term: object) -> bool:
        return term in self.terms

    @property
    def full(self) -> bool:
        return self.pins is not None and len(self.terms) >= self.pins.max_vocabulary

    @property
    def is_settled(self) -> bool:
        return not (self.unsettled or self.relinked)

    @property
    def needs_migration(self) -> bool:
        return self.format < LOG_FORMAT

    def changes_since(self, version: int) -> Changes | None:
        """None if anything may have changed, such as a setting."""
        if not 0 <= (count := self.version - version) <= len(self._journal):
            return None
        records = list(islice(reversed(self._journal), count))
        return Changes(*([term for changes in records for term in changes[field]] for field in range(2)))

    def canonical(self, term: str) -> str:
        return self.canonicals.get(term, term)

    def without_rules(self, term: str) -> str:
        return self.unruled.get(term) or self.canonicals.get(term, term)

    def group(self, term: str) -> list[str]:
        """The term's canonical form, then its variants."""
        canonical = self.canonical(term)
        candidates = {*self.spellings_of(canonical), *self.unruled} - {canonical}
        return [canonical, *sorted(other for other in candidates if self.canonical(other) == canonical)]

    def spellings_of(self, head: str) -> list[str]:
        """The other terms that, rules aside, are spelled `head`."""
        return self._spellings.get(head, [])

    def linked_to(self, head: str) -> list[str]:
        return self._linked.get(head, [])

    def newest(self, count: int) -> list[str]:
        """The last terms, oldest first."""
        return list(islice(reversed(self.terms), count))[::-1]

    def holding(self, word: str) -> Iterator[str]:
        """The terms that have the word in them. They are searched as a few long strings, which is far quicker."""
        if added := self.newest(len(self) - self._terms_in_blocks):
            if len(self._blocks[-1]) > _BLOCK_CHARACTERS:
                self._blocks.append("\n")
            self._blocks[-1] += "\n".join([*added, ""])
            self._terms_in_blocks = len(self)
        for block in self._blocks if word.strip("\n") == word != "" else ():
            end = 0
            while (at := block.find(word, end)) >= 0:
                end = block.index("\n", at)
                if (term := block[block.rindex("\n", 0, at) + 1 : end]) in self.terms:
                    yield term

    @property
    def suggestions(self) -> dict[tuple[str, str], Event]:
        """Those that neither a rule nor later learning has answered."""
        ruled = {frozenset(rule.words) for rule in self.rules.values() if rule.kind not in ("canonical", "style")}
        return {
            pair: event
            for pair, event in self.suggested.items()
            if self.canonical(pair[0]) != self.canonical(pair[1]) and pair not in self.doubted
            if frozenset(pair) not in ruled and frozenset(pair[:1]) not in ruled
        }

    # These are built on first use, so that opening a snapshot does not wait for them.
    @cached_property
    def linked_compounds(self) -> frozenset[str]:
        """The learned variants that hold kanji, which text may bring as several tokens."""
        return frozenset(filter(has_kanji, self.links))

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings = defaultdict(list)
        for term, head in (self.canonicals | self.unruled).items():
            if head != term:
                spellings[head].append(term)
        return spellings

    @cached_property
    def _linked(self) -> dict[str, list[str]]:
        linked = defaultdict(list)
        for term, link in self.links.items():
            linked[link.head].append(term)
        return linked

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
        if record.rejudged or not self.version:
            self.format = record.format
        self.log_id = self.log_id or record.id
        self.version += 1
        self.latest_ids.append(record.id)
        self._publish(record)
        self._relink(record.links)
        self.key_links.update(record.key_links)
        self.keys.update(record.keys)
        self.unsettled = self.unsettled if record.unsettled is None else record.unsettled
        self.relinked = self.relinked if record.relinked is None else record.relinked
        self._change_rules(record)
        self._track_suggestions(record)
        self.has_gaps = self.has_gaps or self.full or bool(record.forgotten)
        self._journal.append(Changes(record.terms, list(record.links)))
        if record.forgotten:
            self._forget(record.forgotten)
        if record.forgotten or record.pins:
            self._journal.clear()
        if record.rejudged:
            self.judges = {record.judge}
        elif not (record.rules or record.undone):
            self.judges.add(record.judge)
        return True

    def ends_with(self, record: Record) -> bool:
        """Whether this can be the last record that was accepted."""
        return (
            record.base + 1 == self.version
            and all(term in self for term in record.terms)
            and all(self.canonical(term) == canonical for term, canonical in record.canonicals.items())
        )

    def _publish(self, record: Record) -> None:
        spellings = self.__dict__.get("_spellings")
        self.terms.update(dict.fromkeys(record.terms))
        for term in {*record.canonicals, *record.unruled, *filter(self.unruled.__contains__, record.terms)}:
            before = self.without_rules(term)
            canonical = record.canonicals.get(term) or self.canonical(term)
            after = record.unruled.get(term, canonical)
            _put(self.canonicals, term, canonical, unless=term)
            _put(self.unruled, term, after, unless=canonical)
            if spellings is not None and before != after:
                if before != term:
                    spellings[before].remove(term)
                if after != term:
                    spellings[after].append(term)

    def _relink(self, links: dict[str, Link | None]) -> None:
        linked = self.__dict__.get("_linked")
        if any(map(has_kanji, links)):
            self.__dict__.pop("linked_compounds", None)
        for term, link in links.items():
            if (old := self.links.pop(term, None)) and linked is not None:
                linked[old.head].remove(term)
            if link:
                self.links[term] = link
                if linked is not None:
                    linked[link.head].append(term)

    def _change_rules(self, record: Record) -> None:
        for rule_id in record.undone:
            del self.rules[rule_id]
        for rule in record.rules:
            self.rules[rule.id] = rule
            self.last_rule_id = rule.id

    def _track_suggestions(self, record: Record) -> None:
        for event in record.events:
            if event.type == "suggested":
                self.suggested[event.variant, event.canonical] = event
            elif event.type == "changed" and not record.judge:
                self.suggested.pop((event.variant, event.canonical), None)
        for rule in () if record.judge else record.rules:  # as release 1's snapshots have it
            self.suggested.pop((rule.words[0], rule.words[-1]), None)
            self.suggested.pop((rule.words[-1], rule.words[0]), None)
        for variant, canonical, is_doubted in record.doubts:
            (self.doubted.add if is_doubted else self.doubted.discard)((variant, canonical))
        for pair in list(islice(self.suggested, max(len(self.suggested) - MAX_SUGGESTIONS, 0))):
            del self.suggested[pair]
            self.doubted.discard(pair)

    def _forget(self, terms: list[str]) -> None:
        gone = set(terms)
        self._relink(
            {root: None for root, link in self.links.items() if not gone.isdisjoint((root, link.head, *link.pair))}
        )
        for term in terms:
            for table in (self.terms, self.canonicals, self.unruled):
                table.pop(term, None)
        for pair in [pair for pair in self.suggested if not gone.isdisjoint(pair)]:
            del self.suggested[pair]
            self.doubted.discard(pair)
        self.__dict__.pop("_spellings", None)
        for key in [key for key, term in self.keys.items() if term not in self.terms]:
            del self.keys[key]
        self.key_links = {root: head for root, head in self.key_links.items() if gone.isdisjoint((root, head))}
        self.forgettings += 1
        self._blocks, self._terms_in_blocks = ["\n"], 0

    def fingerprint(self) -> str:
        """Equal for two lexicons exactly when they hold the same."""
        return hashlib.sha256(msgspec.msgpack.encode(self.dump(), order="deterministic")).hexdigest()

    def become(self, other: "Lexicon") -> None:
        """Take over a later state whole, since those who hold this object cannot be handed another."""
        forgettings = self.forgettings
        self.__dict__ = other.__dict__
        self.forgettings = forgettings + 1
        self._journal.clear()

    def copy(self) -> "Lexicon":
        return Lexicon.load(msgspec.msgpack.decode(msgspec.msgpack.encode(self.dump()), type=LexiconData))

    def dump(self) -> LexiconData:
        """The state, sharing its tables: encode it before the next record is applied."""
        return LexiconData(
            **{name: getattr(self, name) for name in _STORED_AS_THEY_ARE},
            rules=list(self.rules.values()),
            suggestions=list(self.suggested.values()),
            doubted=sorted(self.doubted),
            judges=sorted(self.judges),
            terms=list(self.terms),
        )

    @classmethod
    def load(cls, data: LexiconData) -> Self:
        lexicon = cls()
        for name in _STORED_AS_THEY_ARE:
            setattr(lexicon, name, getattr(data, name))
        lexicon.pins = data.pins and _supported(data.pins)
        lexicon.rules = {rule.id: rule for rule in data.rules}
        lexicon.suggested = {(event.variant, event.canonical): event for event in data.suggestions}
        lexicon.judges, lexicon.doubted = set(data.judges), set(data.doubted)
        lexicon.terms = dict.fromkeys(data.terms or data.roles)
        lexicon.has_gaps = data.has_gaps or lexicon.full
        return lexicon


_STORED_AS_THEY_ARE = (
    *"version log_id format pins canonicals unruled links key_links keys".split(),
    *"last_rule_id unsettled relinked has_gaps".split(),
)


def _put(table: dict[str, str], term: str, value: str, unless: str) -> None:
    if value == unless:
        table.pop(term, None)
    else:
        table[term] = value


def _supported(pins: PinnedSettings) -> PinnedSettings:
    if pins.folding > FOLDING_VERSION:
        raise StorageError(
            f"the lexicon uses folding version {pins.folding} and this release has {FOLDING_VERSION}; upgrade nvstream"
        )
    return pins
