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
from nvcore.logic.compliance.provisions import Clause, Log, Provision, Spell, acts_of, provisions_of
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
        acts_of(provisions_of([Clause(0, "", form)]))
    except InputError as error:
        return str(error)
    return None


def unmentioned(clauses: Sequence[Clause], events: Sequence[Event]) -> list[Event]:
    """The events that no clause speaks of. They change nothing, and may be misspelled."""
    provisions = provisions_of(clauses)
    log, acts = Log(events, provisions), acts_of(provisions)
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
    provisions = provisions_of(clauses)
    log = Log([event for event in events if start <= event.day <= today], provisions)
    timeline = Timeline(provisions, log, start, today, holidays)
    findings = list(_conflicts(provisions, timeline))
    for provision in provisions:
        if provision.norm.force == "ban" or provision.is_restriction:
            findings += dict.fromkeys(_breaches(provision, timeline))
        elif provision.norm.force == "duty":
            findings += filter(None, (_outcome(duty, timeline) for duty in timeline.spells[provision]))
    return sorted(findings, key=lambda f: (f.kind == "open", f.day, [c.line for c in f.clauses], f.kind, f.act.key))


def _finding(
    kind: Kind, day: date, act: Term, provisions: Sequence[Provision], detail: str, doubts: Sequence[str]
) -> Finding:
    clauses = tuple(provision.clause for provision in provisions)
    return Finding("judgement" if doubts else kind, day, act, clauses, detail, tuple(dict.fromkeys(doubts)))


def _conditions(provision: Provision, timeline: Timeline) -> list[str]:
    doubts = timeline.triggers[provision].doubts
    return [f"unless {show(term.children[0])}" if is_call(term, "not", 1) else f"if {show(term)}" for term in doubts]


def _qualifiers(provision: Provision, act: Term) -> list[str]:
    """What the norm says about the act, and the log does not."""
    told = {(wrapper.name, wrapper.children[1:]) for wrapper in layers(act)[1]}
    untold = [wrapper for wrapper in provision.qualifiers if (wrapper.name, wrapper.children[1:]) not in told]
    ways = [f"if it was done {'by ' * (w.name == 'by')}{show(w.children[1])}" for w in untold if w.children[1:]]
    period = provision.norm.period
    return ways + ([f"if it fell {period.unit}"] if period and period.is_worded else [])


def _sameness(act: Term, event: Event) -> str:
    return f"if {show(event.act)} is {show(_bare(act))}"


def _bare(act: Term) -> Term:
    return act.with_children(map(_bare, act.children)) if is_call(act, "or", 2) else layers(act)[0]


def _breaches(provision: Provision, timeline: Timeline) -> Iterator[Finding]:
    for event, match in timeline.log.matches(provision.norm.act).items():
        if timeline.in_force(provision, event.moment):
            doubts = _conditions(provision, timeline) + _qualifiers(provision, event.act)
            doubts += [_sameness(provision.norm.act, event)] if match < Match.YES else []
            if provision.is_restriction:
                doubts = doubts or [f"if it kept to {show(_bare(provision.norm.act))} alone"]
            detail = (
                "done, and allowed only within limits" if provision.is_restriction else "done although it is forbidden"
            )
            yield _finding("breach", event.day, event.act, [provision], detail, doubts)


def _outcome(duty: Spell, timeline: Timeline) -> Finding | None:
    """How a duty was done is not checked: an act that the log records counts as done in the right way."""
    provision, done, until = duty.provision, duty.done, duty.until
    act, period = _bare(provision.norm.act), provision.norm.period
    doubts = _conditions(provision, timeline)
    if done and period and any(map(is_words, timeline.triggers[provision].doubts)):
        return _finding("missed", done.day, act, [provision], f"done on {done.moment}, in time or not", doubts)
    if done and not duty.ends_before(done.moment):
        if period and period.is_worded:
            doubts.append(f"unless that was {period.unit}")
        elif until and until.earliest < done.moment.latest:
            doubts.append("unless the times of day, which the log lacks, show that it was in time")
        else:
            return None
        return _finding("missed", done.day, act, [provision], f"owed since {duty.since}; done on {done.moment}", doubts)
    if not done and any(map(is_words, timeline.triggers[provision].doubts)):  # nobody knows when its period began
        return _finding("open", duty.since.day, act, [provision], "not done, if it is owed", doubts)
    doubts += [f"unless {show(event.act)} on {event.moment} met it" for event in filter(None, [duty.perhaps])]
    if until and (done or duty.is_missed):
        outcome = (
            f"done late, on {done.moment if period and period.unit == 'hours' else done.day}" if done else "not done"
        )
        since = duty.since if period and period.unit == "hours" else duty.since.day
        return _finding("missed", until.day, act, [provision], f"owed since {since}; {outcome}", doubts)
    due = f"due by {until}" if until else f"due {period.unit}" if period else "no deadline"
    doubts += [f"if the time {period.unit} has run out"] if period and period.is_worded else []
    return _finding("open", duty.since.day, act, [provision], f"not done yet; {due}", doubts)


def _conflicts(provisions: Sequence[Provision], timeline: Timeline) -> Iterator[Finding]:
    """A conflict is reported on the first day of each stretch in which both norms are in force."""
    for first, second in itertools.permutations(provisions, 2):
        act = first.norm.act
        is_opposed = (first.norm.force, second.norm.force) in _OPPOSED and len(alternatives(act)) == 1
        if not is_opposed or first.is_restriction or timeline.log.matcher.match(second.norm.act, act) < Match.YES:
            continue
        doubts = _conditions(first, timeline) + _conditions(second, timeline) + _qualifiers(second, act)
        detail = f"the first clause's {first.norm.force} meets the second's {second.norm.force}"
        for clashes, days in itertools.groupby(timeline.days, functools.partial(_clash, first, second, timeline)):
            if clashes:
                yield _finding("conflict", next(days), _bare(act), [first, second], detail, doubts)


def _clash(first: Provision, second: Provision, timeline: Timeline, day: date) -> bool:
    """A ban that ends before a duty does still leaves time to do the act."""
    one, other = (timeline.in_force(provision, Moment.of(day)) for provision in (first, second))
    if one is None or other is None:
        return False
    needs_time = (first.norm.force, second.norm.force) == ("duty", "ban")
    return not needs_time or other.until is None or (one.until is not None and one.until <= other.until)
