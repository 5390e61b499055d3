"""The records that add and undo rules, with an event for each canonical form and key that they change."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from nvcore.discovery.draft import MAX_RECORD_BYTES, Why
from nvcore.discovery.learner import Learner
from nvcore.errors import InputError
from nvcore.lexicon.records import Record, Rule, encode_record, timestamp
from nvcore.lexicon.state import Lexicon
from nvcore.rules.checks import check_form, describe, identity, refuse_contradictions
from nvcore.rules.rulebook import Rulebook

LearnerUnder = Callable[[Sequence[Rule]], Learner]


def add_rules(lexicon: Lexicon, wanted: Sequence[Rule], learner_under: LearnerUnder) -> Record | None:
    """None if all are in force already."""
    rules = list(lexicon.rules.values())
    in_force = set(map(identity, rules))
    added: list[Rule] = []
    rulebook = learner_under(rules).draft.before.answers.rulebook
    for rule in wanted:
        check_form(rule)
        if identity(rule) not in in_force or _is_superseded(rule, rulebook, wanted):
            in_force.add(identity(rule))
            added.append(replace(rule, id=lexicon.last_rule_id + len(added) + 1, time=timestamp()))
    if not added:
        return None
    refuse_contradictions(rules, added)
    record = _change(learner_under([*rules, *added]), added, "a new rule")
    record.rules = added
    if len(encode_record(record)) > MAX_RECORD_BYTES:
        raise InputError(f"these {len(added)} rules are too many for one step; add fewer at a time")
    return record


def undo_rule(lexicon: Lexicon, rule_id: int, learner_under: LearnerUnder) -> Record | None:
    """None if it is not in force."""
    if not (undone := lexicon.rules.get(rule_id)):
        return None
    learner = learner_under([rule for rule in lexicon.rules.values() if rule is not undone])
    record = _change(learner, [undone], f"undoing {describe(undone)}")
    record.undone = [rule_id]
    return record


def _is_superseded(rule: Rule, rulebook: Rulebook, wanted: Sequence[Rule]) -> bool:
    """Whether a newer rule of its kind has chosen another spelling, so that choosing this one again is a change."""
    ruling = rulebook.of_groups.get(rule.words[0])
    if not ruling or rule.kind not in ("canonical", "style") or ruling.rule.kind != rule.kind:
        return False
    return ruling.rule.words != rule.words and identity(ruling.rule) not in map(identity, wanted)


def _change(learner: Learner, changed: list[Rule], cause: str) -> Record:
    draft = learner.draft
    before, after = draft.before.answers.rulebook, draft.answers.rulebook
    draft.cause = Why(1.0, "curator", cause)
    words = after.differences(before)
    draft.reach_by_rules(learner.lookalikes({*before.unlisted.values(), *after.unlisted.values()} & {*words}))
    # No document need have held the words, and a consumer that keeps a mapping should still hear of them.
    named = {each for rule in changed for word in rule.words for each in (word, draft.composer(word))}
    unseen = {word: draft.before.canonical(word) for word in sorted(named) if word not in draft}
    draft.unseen = {word: previous for word, previous in unseen.items() if draft.canonical(word) != previous}
    for word in draft.unseen:
        draft.reserve(word)
    return learner.finish()
