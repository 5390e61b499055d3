"""Decisions that are not in the log yet, laid over the lexicon, and the record that they become."""

import hashlib
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

from msgspec.structs import replace

from nvcore.answers import Answers, Published
from nvcore.discovery.rekeying import Keys, Version, moved_keys
from nvcore.lexicon.records import LOG_FORMAT, Event, EventType, Link, PinnedSettings, Record, Rule, timestamp
from nvcore.reasons import Source, Step
from nvcore.spelling.composer import Composer
from nvcore.text.scripts import has_kanji

MAX_RECORD_BYTES = 900_000  # below Kafka's default limit of a megabyte
_TARGET_BYTES, _FULL_BYTES = 600_000, 750_000
_MAX_REASON = 240


class Why(NamedTuple):
    score: float
    source: Source
    reason: str


class Draft:
    """`before` is what the lexicon answers now. With `afresh`, no published form counts as decided."""

    def __init__(
        self, before: Published, count: Callable[[str], int], rules: Sequence[Rule] | None = None, afresh: bool = False
    ) -> None:
        self.before, self.count = before, count
        self.judge, self.pins, self.lexicon = before.answers.judge, before.answers.pins, before.answers.composer.lexicon
        self.terms: dict[str, None] = {}  # the new ones
        self.plain: set[str] = set()  # those of them that no rule reaches, and that nothing learned can move
        self.reached: dict[str, None] = {}  # the known ones whose canonical forms may have changed
        self.unseen: dict[str, str] = {}  # words of rules that no document has held, with their earlier forms
        self.cause: Why | None = None  # of every move, where the steps alone do not show it
        self.stale: set[str] = set()
        self.composer = Composer(self.judge.speller, self.lexicon, self.lexicon.terms if afresh else self.stale)
        if not afresh:
            self.composer.start_from(before.answers.composer)
        self._rules = before.answers.rulebook.rules if rules is None else rules
        self._rulebook = before.answers.rulebook
        self.key_links: dict[str, str] = {}
        self._keys: dict[str, str] = {}
        self._suggestions: dict[tuple[str, str], Why] = {}
        self._unsettled: set[str] = set()
        self._relinked: set[str] = set()
        self._bytes = 0

    def __contains__(self, term: str) -> bool:
        return term in self.terms or term in self.lexicon.terms

    @property
    def is_large(self) -> bool:
        """Whether the record is as large as one should be."""
        return self._bytes >= _TARGET_BYTES

    @cached_property
    def answers(self) -> Answers:
        answers = Answers(self.judge, self.composer, self.pins, self._rules, self._rulebook)
        self._rulebook = answers.rulebook
        return answers

    def canonical(self, term: str) -> str:
        is_as_published = term in self.lexicon.terms and term not in self.reached
        return self.lexicon.canonical(term) if is_as_published else self.answers.canonical(term)

    def add(self, term: str, is_rewritten: bool) -> None:
        self.terms[term] = None
        self._bytes += _bytes_of(term, is_rewritten or bool(self._rules and self.answers.is_ruled(term)))

    def add_plain(self, word: str) -> None:
        self.add(word, False)
        if not self._rules:
            self.plain.add(word)

    def reserve(self, term: str) -> None:
        """Count an event about the term towards the record's size."""
        self._bytes += _bytes_of(term, True)

    def with_key(self, key: str, besides: str = "") -> str | None:
        """Another term that has this match key."""
        for term in (key, self._keys.get(key), self.lexicon.keys.get(key)):
            if term and term != besides and term in self:
                return term
        return None

    def add_key(self, key: str, term: str) -> None:
        if key != term and not self.with_key(key):
            self._keys[key] = term
            self._bytes += 4 * (len(key) + len(term)) + 8

    def suggest(self, term: str, canonical: str, why: Why) -> None:
        """Unless the pair has been suggested, either way round."""
        pairs = (term, canonical), (canonical, term)
        if not any(pair in self._suggestions or pair in self.lexicon.suggested for pair in pairs):
            self._suggestions[term, canonical] = why
            self.reserve(term)

    def relink(self, root: str, link: Link | None) -> None:
        words = [root, *self.judge.speller.variants(root)]
        self._relinked.add(self.composer(root))
        self.composer.new_links[root] = link
        self._bytes += 2 * _bytes_of(root, True)
        self.__dict__.pop("answers", None)
        for word in filter(self._can_be_a_part, words):
            self.composer.forget_compounds(word)
        if self.composer.stale is self.stale:
            self.reach_by_links(words)

    def reach_by_links(self, words: Iterable[str]) -> None:
        """Spell the terms that hold these words again."""
        for word in words:
            self._relinked.add(word)
            self.composer.forget_compounds(word)
            self.stale.update(self._reach(self.lexicon.holding(word) if self._can_be_a_part(word) else [word]))
        self.__dict__.pop("answers", None)

    def reach_by_rules(self, words: Iterable[str]) -> None:
        """Lay the rules over the terms that hold these words again."""
        for word in set(words) - self._unsettled:
            self._unsettled.add(word)
            self._reach([word, *self.lexicon.holding(word)])

    def is_moved(self, term: str) -> bool:
        """Whether a known term needs a place in the record, which this takes for it."""
        canonical, lexicon = self.answers.canonical(term), self.lexicon
        published = lexicon.canonical(term), lexicon.without_rules(term)
        if published == (canonical, self.composer(term)):
            return False
        self.reserve(term)
        return True

    def record(self, moved: Iterable[str] = (), is_whole: bool = True, pins: PinnedSettings | None = None) -> Record:
        """The new terms and these known ones. If that is not the whole change, the record says what is left."""
        lexicon, answers = self.lexicon, self.answers
        pins = pins or self.pins
        record = Record(
            format=LOG_FORMAT,
            id=uuid.uuid4().hex,
            base=lexicon.version,
            judge=self.judge.digest,
            pins=None if pins == lexicon.pins else pins,
            links={root: link for root, link in self.composer.new_links.items() if link != lexicon.links.get(root)},
            key_links=self.key_links,
            keys=self._keys,
        )
        if not (is_whole and lexicon.is_settled):
            record.unsettled = [] if is_whole else sorted(self._unsettled)
            record.relinked = [] if is_whole or self.composer.stale is not self.stale else sorted(self._relinked)
        record.terms = [*self.terms, *moved]
        for term in filterfalse(self.plain.__contains__, record.terms):
            canonical, unruled = answers.canonical(term), self.composer(term)
            if canonical != lexicon.canonical(term):
                record.canonicals[term] = canonical
                self._announce_move(record, term, canonical)
            if unruled != canonical:
                record.unruled[term] = unruled
                if pins.suggest_only and canonical == term and unruled != lexicon.without_rules(term):
                    self.suggest(term, unruled, _why(self.composer.steps(term)))
        for (term, canonical), why in self._suggestions.items():
            self.announce(record, "suggested", term, canonical, why)
        for word, previous in self.unseen.items():
            self.announce(record, "changed", word, self.canonical(word), self.why_moved(word), previous)
        terms = [*(event.variant for event in record.events if event.type == "changed"), *self.key_links]
        if (terms or self._rules or lexicon.rules) and not lexicon.needs_migration:
            self.announce_keys(record, moved_keys(self.published, self._after(record), terms))
        return record

    @property
    def published(self) -> Version:
        return Version(self.before.answers, self.before.canonical, self.lexicon.key_links)

    def announce_keys(self, record: Record, moved: Mapping[str, tuple[Keys, Keys]]) -> None:
        """Each key that a word has left is named. So is each known term that has left one, as far as they fit."""
        if not moved:
            return
        places = {event.variant: at for at, event in enumerate(record.events) if event.type == "changed"}
        named = {word for rule in (*self._rules, *self.lexicon.rules.values()) for word in rule.words}
        why, told = self.cause or Why(1.0, "classifier", "it shares the key of a similar spelling"), set[str]()
        for word in sorted(moved, key=lambda word: not (word in named or word in self)):
            previous, keys = moved[word]
            if word not in places:
                is_wanted = word in named or (word in self and self._bytes < _FULL_BYTES)
                if not is_wanted and told.union(keys).issuperset(previous):
                    continue
                self.reserve(word)
                self.announce(record, "changed", word, self.canonical(word), why, self.canonical(word))
            at = places.get(word, -1)
            record.events[at] = replace(record.events[at], keys=keys, previous_keys=previous)
            told.update(set(previous) - set(keys))

    def announce(
        self, record: Record, kind: EventType, variant: str, canonical: str, why: Why, previous: str | None = None
    ) -> None:
        identity = f"{self.lexicon.log_id or record.id} {record.base} {kind} {variant} {canonical}"
        event = Event(
            id=hashlib.blake2b(identity.encode(), digest_size=12).hexdigest(),
            type=kind,
            variant=variant,
            canonical=canonical,
            previous=previous,
            score=round(why.score, 4),
            source=why.source,
            reason=why.reason if len(why.reason) <= _MAX_REASON else why.reason[: _MAX_REASON - 1] + "…",
            lexicon_version=record.base + 1,
            time=self._time,
            count=self.count(variant),
            canonical_count=self.count(canonical),
        )
        record.events.append(event)

    def why_moved(self, term: str) -> Why:
        steps = self.answers.steps(term)
        why = _why(steps) if steps else Why(1.0, "classifier", "it is now the spelling of its group")
        if rules := [step for step in steps if step.kind == "rule"]:
            why = why._replace(source=rules[0].source)
        if self.cause and (not steps or self.cause.source == "curator") and not rules:
            return self.cause._replace(reason="; ".join([self.cause.reason, *map(str, steps)]))
        return why

    def _after(self, record: Record) -> Version:
        answers, lexicon = self.answers, self.lexicon
        if self.composer.stale is not self.stale:  # of what it decides afresh, only the record's part takes effect
            composer = Composer(self.judge.speller, lexicon, set(record.terms))
            composer.new_links = self.composer.new_links
            answers = Answers(self.judge, composer, self.pins, self._rules, self.before.answers.rulebook)

        def canonical(term: str) -> str:
            is_known = term in lexicon and term not in self.reached
            return lexicon.canonical(term) if is_known else answers.canonical(term)

        return Version(answers, canonical, lexicon.key_links | self.key_links, self.composer.new_links)

    @cached_property
    def _time(self) -> str:
        return timestamp()

    def _announce_move(self, record: Record, term: str, canonical: str) -> None:
        if term in self.lexicon:
            self.announce(record, "changed", term, canonical, self.why_moved(term), self.lexicon.canonical(term))
            return
        why = _why(self.answers.steps(term))
        self.announce(record, "discovered", term, canonical, why)
        # It may have gone out before, while the lexicon was full or since it forgot the term.
        if self.lexicon.has_gaps and record.links and (previous := self.before.canonical(term)) != canonical:
            self.announce(record, "changed", term, canonical, why, previous)

    def _can_be_a_part(self, word: str) -> bool:
        return not has_kanji(word) or len(self.judge.speller.spell_alone(word).pieces) == 1

    def _reach(self, holders: Iterable[str]) -> list[str]:
        """With each holder come the other spellings of its group, which may not show the word: ｻｰﾊﾞ名."""
        lexicon = self.lexicon
        holders = list(holders)
        heads = dict.fromkeys([*holders, *map(lexicon.without_rules, holders)])
        terms = [term for head in heads for term in (head, *lexicon.spellings_of(head)) if term in lexicon]
        self.reached.update(dict.fromkeys(terms))
        return terms


def _why(steps: Sequence[Step]) -> Why:
    """The source is that of the first step, since each spelling on the way has an event of its own."""
    reason = steps[0].reason if len(steps) == 1 and steps[0].kind == "rule" else "; ".join(map(str, steps))
    return Why(min(step.score for step in steps), steps[0].source, reason)


def _bytes_of(term: str, is_rewritten: bool) -> int:
    return 4 * len(term) + 8 + (min(60 * len(term), 3 * _MAX_REASON) + 30 * len(term) + 400 if is_rewritten else 0)
