"""Decides again on terms that are already in the lexicon: after a rule, an undo or an upgrade."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence

import msgspec

from nvcore.errors import InputError
from nvcore.lexicon.draft import MAX_RECORD_BYTES, Draft, Why, now
from nvcore.lexicon.learner import Learner
from nvcore.lexicon.records import Pins, Record, Rule, encode_record
from nvcore.lexicon.rules import check_form, describe, enforce
from nvcore.lexicon.state import Lexicon

_TERMS_PER_RECORD = 500  # each may bring an event of over a kilobyte


class Revision:
    def __init__(self, lexicon: Lexicon, pins: Pins, make_learner: Callable[[Draft], Learner]) -> None:
        self._lexicon, self._pins, self._make_learner = lexicon, pins, make_learner

    def add_rules(self, wanted: Sequence[Rule]) -> Record:
        """A rule that is already in force is not added twice."""
        in_force = list(self._lexicon.rules.values())
        seen = {_meaning(rule) for rule in in_force}
        added: list[Rule] = []
        for rule in wanted:
            check_form(rule)
            if _meaning(rule) not in seen:
                seen.add(_meaning(rule))
                added.append(msgspec.structs.replace(rule, id=self._lexicon.last_rule_id + len(added) + 1, time=now()))
        record = self._change_rules(in_force + added, added, "a new rule")
        record.rules = added
        if len(encode_record(record)) > MAX_RECORD_BYTES:
            raise InputError(f"these {len(added)} rules change too much for one step; add fewer at a time")
        return record

    def undo(self, rule_id: int) -> Record:
        if rule_id not in self._lexicon.rules:
            raise InputError(f"no rule {rule_id} is in force")
        undone = self._lexicon.rules[rule_id]
        rules = [rule for rule in self._lexicon.rules.values() if rule is not undone]
        record = self._change_rules(rules, [undone], f"undoing {describe(undone)}")
        record.undone = [rule_id]
        return record

    def settle(self) -> Record:
        """Carry recent rules on to the compounds that did not fit in their own record."""
        forgotten: set[str] = set()
        learner = self._learner(list(self._lexicon.rules.values()), forgotten)
        return self._with_compounds(learner, forgotten, self._lexicon.unsettled, "a recent rule")

    def rejudge(self) -> Iterator[Record]:
        """Learn every term afresh, in its first order. No record splits a group, so each leaves a sound lexicon."""
        rules = list(self._lexicon.rules.values())
        learner = self._learner(rules, self._lexicon)
        self._relearn_ruled(learner, rules, self._around(rules, rules)[1])
        learner.learn(list(self._lexicon.roles))
        base = self._lexicon.version
        for terms in self._chunks(learner.draft):
            record = learner.draft.record(terms, base)
            if base > self._lexicon.version:
                record.pins = None
            if record.pins or record.roles or record.canonicals or record.keys:
                yield record
                base += 1

    def _learner(self, rules: list[Rule], forgotten: Container[str]) -> Learner:
        return self._make_learner(Draft(self._lexicon, self._pins, rules, forgotten))

    def _change_rules(self, rules: list[Rule], changed: list[Rule], cause: str) -> Record:
        touching, terms = self._around(changed, rules)
        forgotten = set(terms)
        learner = self._learner(rules, forgotten)
        self._relearn_ruled(learner, touching, terms)
        return self._with_compounds(learner, forgotten, [*self._lexicon.unsettled, *terms], cause)

    def _around(self, changed: list[Rule], rules: list[Rule]) -> tuple[list[Rule], list[str]]:
        """The rules and the terms that a change can reach through groups and other rules."""
        lexicon = self._lexicon
        rules_of = defaultdict(list)
        for rule in rules:
            for word in rule.words:
                rules_of[word].append(rule)
        words = [word for rule in changed for word in rule.words]
        unruled = self._learner([], {member for word in words for member in lexicon.group(word)})
        unruled.learn(words)
        waiting = [*map(unruled.draft.canonical, words), *unruled.draft.canonicals, *words]
        terms: dict[str, None] = {}
        while waiting:
            for member in lexicon.group(waiting.pop(0)):
                if member not in terms:
                    terms[member] = None
                    waiting += (word for rule in rules_of[member] for word in rule.words)
        # In their first order, since of equal spellings the first seen leads, and an undo must bring that one back.
        oldest_first = dict.fromkeys(filter(terms.__contains__, lexicon.roles)) | terms
        return [rule for rule in rules if rule.words[0] in terms], list(oldest_first)

    def _relearn_ruled(self, learner: Learner, rules: list[Rule], terms: list[str]) -> None:
        learner.learn(terms)
        enforce(rules, learner.draft)
        learner.respect_rules()

    def _with_compounds(self, learner: Learner, forgotten: set[str], words: list[str], cause: str) -> Record:
        """Finish a record with the compounds of these words, as many as fit. `forgotten` is its draft's."""
        draft = learner.draft
        learner.respect_rules()
        groups = self._compounds_of(learner, set(words))
        forgotten.update(term for group in groups for term in group)
        first = list(draft.canonicals)
        learner.learn([term for group in groups for term in group])
        for term in draft.canonicals:
            if term in self._lexicon and not (term in draft.why and draft.why[term].source == "curator"):
                draft.why[term] = Why(1.0, "curator", f"it follows from {cause}")
        chunks = [chunk for chunk in self._chunks(draft, first) if chunk]
        record = draft.record(chunks[0] if chunks else [])
        record.unsettled = sorted(set(words)) if len(chunks) > 1 else []
        return record

    def _compounds_of(self, learner: Learner, words: set[str]) -> list[list[str]]:
        """The groups that have one of the words as a part, other than those that rules decide themselves."""
        lexicon, draft = self._lexicon, learner.draft
        ruled = {word for rule in draft.rules for word in rule.words}
        lengths = sorted({len(word) for word in words})
        initials = {word[0] for word in words if word}
        groups = {}
        for term in lexicon.roles:
            if initials.isdisjoint(term) or term in draft.canonicals:
                continue
            starts = [at for at, character in enumerate(term) if character in initials]
            inside = any(term[at : at + length] in words for at in starts for length in lengths if length < len(term))
            if inside and not words.isdisjoint(learner.parts(term)) and ruled.isdisjoint(group := lexicon.group(term)):
                groups[group[0]] = group
        return list(groups.values())

    def _chunks(self, draft: Draft, first: Collection[str] = ()) -> Iterator[list[str]]:
        """The terms that differ from the lexicon, a record's worth at a time, `first` all in the first."""
        chunk: list[str] = []
        done: set[str] = set()
        differing = draft.record()
        changed = {*differing.roles, *differing.canonicals, *differing.keys.values()}
        changed.update({event.variant for event in differing.events}.intersection(first))  # reopened suggestions
        for term in (term for term in draft.canonicals if term in changed):
            if len(chunk) >= _TERMS_PER_RECORD and term not in first:
                yield chunk
                chunk = []
            chunk += (linked for linked in self._linked(draft, term, done) if linked in changed)
        yield chunk

    def _linked(self, draft: Draft, term: str, done: set[str]) -> Iterable[str]:
        """The terms that share a group with this one before or after, and so must change together."""
        waiting = [term]
        while waiting:
            if (member := waiting.pop()) not in done:
                done.add(member)
                waiting += (
                    other for other in (*self._lexicon.group(member), *draft.group(member)) if other not in done
                )
                yield member


def _meaning(rule: Rule) -> tuple[str, frozenset[str]]:
    return rule.kind, frozenset(rule.words)
