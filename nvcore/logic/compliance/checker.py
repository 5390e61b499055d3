"""Missed deadlines, breaches, conflicts and open duties, and what only a person can decide."""

import functools
import itertools
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from nvcore.errors import InputError
from nvcore.logic.calculus.notation import is_call, show
from nvcore.logic.calculus.terms import Constant, Term
from nvcore.logic.compliance.events import Event, Moment, is_words
from nvcore.logic.compliance.matching import Match
from nvcore.logic.compliance.rules import Clause, Log, Rule, Spell, acts_of, rules_of
from nvcore.logic.compliance.timeline import Timeline
from nvcore.logic.norms.reading import alternatives, layers

MAX_YEARS = 50

Kind = Literal["missed", "breach", "conflict", "judgement", "open"]

_OPPOSED = (("duty", "ban"), ("permission", "ban"), ("duty", "exemption"))


@dataclass(frozen=True)
class Finding:
    """`day` is a deadline's last day, a breach's day, a conflict's first, or when an open duty arose."""

    kind: Kind
    day: date
    act: Term
    clauses: tuple[Clause, ...]
    detail: str
    depends_on: tuple[str, ...] = ()  # what a person has to judge


def why_uncheckable(form: Term) -> str | None:
    try:
        acts_of(rules_of([Clause(0, "", form)]))
    except InputError as error:
        return str(error)
    return None


def unmentioned(clauses: Sequence[Clause], events: Sequence[Event]) -> list[Event]:
    """The events that no clause speaks of. They change nothing, and may be misspelled."""
    rules = rules_of(clauses)
    log, acts = Log(events, rules), acts_of(rules)
    known = {event for act in {*acts, *(Constant("not", (act,)) for act in acts)} for event in log.matches(act)}
    return [event for event in events if event not in known]


def check(
    clauses: Sequence[Clause], events: Sequence[Event], start: date, today: date, holidays: Container[date] = ()
) -> list[Finding]:
    """The findings as of `today`, for clauses that hold from `start`. Events outside the two are ignored."""
    if not 0 <= (today - start).days <= MAX_YEARS * 366:
        raise InputError(
            f"the check would run from {start} to {today}; it must run forwards, {MAX_YEARS} years at most"
        )
    rules = rules_of(clauses)
    log = Log([event for event in events if start <= event.day <= today], rules)
    timeline = Timeline(rules, log, start, today, holidays)
    findings = list(_conflicts(rules, timeline))
    for rule in rules:
        if rule.norm.force == "ban" or rule.is_restriction:
            findings += dict.fromkeys(_breaches(rule, timeline))
        elif rule.norm.force == "duty":
            findings += filter(None, (_outcome(duty, timeline) for duty in timeline.spells[rule]))
    return sorted(findings, key=lambda f: (f.kind == "open", f.day, [c.line for c in f.clauses], f.kind, f.act.key))


def _finding(kind: Kind, day: date, act: Term, rules: Sequence[Rule], detail: str, doubts: Sequence[str]) -> Finding:
    clauses = tuple(rule.clause for rule in rules)
    return Finding("judgement" if doubts else kind, day, act, clauses, detail, tuple(dict.fromkeys(doubts)))


def _conditions(rule: Rule, timeline: Timeline) -> list[str]:
    doubts = timeline.triggers[rule].doubts
    return [f"unless {show(term.children[0])}" if is_call(term, "not", 1) else f"if {show(term)}" for term in doubts]


def _qualifiers(rule: Rule, act: Term) -> list[str]:
    """What the norm says about the act, and the log does not."""
    told = {(wrapper.name, wrapper.children[1:]) for wrapper in layers(act)[1]}
    untold = [wrapper for wrapper in rule.qualifiers if (wrapper.name, wrapper.children[1:]) not in told]
    ways = [f"if it was done {'by ' * (w.name == 'by')}{show(w.children[1])}" for w in untold if w.children[1:]]
    period = rule.norm.period
    return ways + ([f"if it fell {period.unit}"] if period and period.is_worded else [])


def _sameness(act: Term, event: Event) -> str:
    return f"if {show(event.act)} is {show(_bare(act))}"


def _bare(act: Term) -> Term:
    return act.with_children(map(_bare, act.children)) if is_call(act, "or", 2) else layers(act)[0]


def _breaches(rule: Rule, timeline: Timeline) -> Iterator[Finding]:
    for event, match in timeline.log.matches(rule.norm.act).items():
        if timeline.in_force(rule, event.moment):
            doubts = _conditions(rule, timeline) + _qualifiers(rule, event.act)
            doubts += [_sameness(rule.norm.act, event)] if match < Match.YES else []
            if rule.is_restriction:
                doubts = doubts or [f"if it kept to {show(_bare(rule.norm.act))} alone"]
            detail = "done, and allowed only within limits" if rule.is_restriction else "done although it is forbidden"
            yield _finding("breach", event.day, event.act, [rule], detail, doubts)


def _outcome(duty: Spell, timeline: Timeline) -> Finding | None:
    """How a duty was done is not checked: an act that the log records counts as done in the right way."""
    rule, done, until = duty.rule, duty.done, duty.until
    act, period = _bare(rule.norm.act), rule.norm.period
    doubts = _conditions(rule, timeline)
    if done and period and any(map(is_words, timeline.triggers[rule].doubts)):
        return _finding("missed", done.day, act, [rule], f"done on {done.moment}, in time or not", doubts)
    if done and not duty.ends_before(done.moment):
        if period and period.is_worded:
            doubts.append(f"unless that was {period.unit}")
        elif until and until.earliest < done.moment.latest:
            doubts.append("unless the times of day, which the log lacks, show that it was in time")
        else:
            return None
        return _finding("missed", done.day, act, [rule], f"owed since {duty.since}; done on {done.moment}", doubts)
    if not done and any(map(is_words, timeline.triggers[rule].doubts)):  # nobody knows when its period began
        return _finding("open", duty.since.day, act, [rule], "not done, if it is owed", doubts)
    doubts += [f"unless {show(event.act)} on {event.moment} met it" for event in filter(None, [duty.perhaps])]
    if until and (done or duty.is_missed):
        outcome = (
            f"done late, on {done.moment if period and period.unit == 'hours' else done.day}" if done else "not done"
        )
        since = duty.since if period and period.unit == "hours" else duty.since.day
        return _finding("missed", until.day, act, [rule], f"owed since {since}; {outcome}", doubts)
    due = f"due by {until}" if until else f"due {period.unit}" if period else "no deadline"
    doubts += [f"if the time {period.unit} has run out"] if period and period.is_worded else []
    return _finding("open", duty.since.day, act, [rule], f"not done yet; {due}", doubts)


def _conflicts(rules: Sequence[Rule], timeline: Timeline) -> Iterator[Finding]:
    """A conflict is reported on the first day of each stretch in which both norms are in force."""
    for first, second in itertools.permutations(rules, 2):
        act = first.norm.act
        is_opposed = (first.norm.force, second.norm.force) in _OPPOSED and len(alternatives(act)) == 1
        if not is_opposed or first.is_restriction or timeline.log.matcher.match(second.norm.act, act) < Match.YES:
            continue
        doubts = _conditions(first, timeline) + _conditions(second, timeline) + _qualifiers(second, act)
        detail = f"the first clause's {first.norm.force} meets the second's {second.norm.force}"
        for clashes, days in itertools.groupby(timeline.days, functools.partial(_clash, first, second, timeline)):
            if clashes:
                yield _finding("conflict", next(days), _bare(act), [first, second], detail, doubts)


def _clash(first: Rule, second: Rule, timeline: Timeline, day: date) -> bool:
    """A ban that ends before a duty does still leaves time to do the act."""
    one, other = (timeline.in_force(rule, Moment.of(day)) for rule in (first, second))
    if one is None or other is None:
        return False
    needs_time = (first.norm.force, second.norm.force) == ("duty", "ban")
    return not needs_time or other.until is None or (one.until is not None and one.until <= other.until)
