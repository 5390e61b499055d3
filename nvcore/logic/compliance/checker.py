"""Missed deadlines, breaches, conflicts and open duties, and what only a person can decide."""

import functools
import itertools
import re
from collections import deque
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from nvcore.errors import InputError
from nvcore.logic.calculus.notation import is_call, show
from nvcore.logic.calculus.terms import Constant, Term
from nvcore.logic.compliance import doubts as unsettled
from nvcore.logic.compliance.advance import event_words, events_named
from nvcore.logic.compliance.deadlines import InAdvance, InMonth
from nvcore.logic.compliance.events import Event, Moment, is_words
from nvcore.logic.compliance.matching import Match
from nvcore.logic.compliance.periods import start_of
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
    known |= {event for provision in provisions for event, _ in events_named(provision, log)}
    return [event for event in events if event not in known]


def opens_with_duty(clauses: Sequence[Clause], events: Sequence[Event], start: date) -> bool:
    """Whether an event of the first day meets a duty whose period runs from that day, and so cannot seem late."""
    provisions = provisions_of(clauses)
    log = Log([event for event in events if event.day == start], provisions)
    timed = [each.norm for each in provisions if each.period and each.norm.force == "duty"]
    return any(log.matches(norm.act) for norm in timed if set(norm.conditions) <= norm.exceptions)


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
    findings = [*_conflicts(provisions, timeline), *_unpermitted(provisions, timeline)]
    for provision in provisions:
        if provision.norm.force == "ban" or provision.is_restriction:
            findings += dict.fromkeys(_breaches(provision, timeline))
        elif provision.norm.force == "duty":
            findings += _outcomes(provision, timeline)
    return sorted(findings, key=lambda f: (f.kind == "open", f.day, [c.line for c in f.clauses], f.kind, f.act.key))


def _finding(
    kind: Kind, day: date, act: Term, provisions: Sequence[Provision], detail: str, doubts: Sequence[str]
) -> Finding:
    clauses = tuple(provision.clause for provision in provisions)
    if kind != "open" or doubts:
        doubts = [*doubts, *(doubt for clause in clauses for doubt in clause.doubts)]
    return Finding("judgement" if doubts else kind, day, act, clauses, detail, tuple(dict.fromkeys(doubts)))


def _overriding(provision: Provision, timeline: Timeline) -> list[Provision]:
    own = provision.clause
    return [other for other in timeline.spells if other.clause.line in own.overridden_by and other.clause != own]


def _opposing(provision: Provision, force: str, timeline: Timeline) -> list[Provision]:
    """Clauses about the same act in a special case, which may be meant as exceptions although they do not say so."""
    others = [other for other in timeline.spells if other.norm.force == force]
    others = [other for other in others if other.norm.conditions or _is_narrower(other, provision)]
    acts, match = alternatives(provision.norm.act), timeline.log.matcher.match
    return [other for other in others if any(match(other.norm.act, act) > Match.NO for act in acts)]


def _is_narrower(one: Provision, other: Provision) -> bool:
    """Whether its act has a qualifier or a role that the other's lacks."""
    return one.norm.act not in alternatives(other.norm.act)


def _overrides(other: Provision) -> str:
    return f"unless line {other.clause.line} overrides it"


def _sameness(act: Term, event: Event) -> str:
    return f"if {show(event.act)} is {show(_bare(act))}"


def _bare(act: Term) -> Term:
    return act.with_children(map(_bare, act.children)) if is_call(act, "or", 2) else layers(act)[0]


def _breaches(provision: Provision, timeline: Timeline) -> Iterator[Finding]:
    for event, match in timeline.log.matches(provision.norm.act).items():
        others = [other for other in _overriding(provision, timeline) if timeline.in_force(other, event.moment)]
        if timeline.in_force(provision, event.moment) and not any(_allows(other, event, timeline) for other in others):
            doubts = unsettled.conditions(provision, timeline) + unsettled.manner(provision, event.act)
            doubts += [_sameness(provision.norm.act, event)] if match < Match.YES else []
            special = [
                o for o in _opposing(provision, "permission", timeline) if event in timeline.log.matches(o.norm.act)
            ]
            others += [other for other in special if timeline.in_force(other, event.moment)]
            doubts += [_overrides(other) for other in others if other.norm.force != "ban"]
            if provision.is_restriction:
                doubts = doubts or [f"if it kept to {show(_bare(provision.norm.act))} alone"]
            detail = (
                "done, and allowed only within limits" if provision.is_restriction else "done although it is forbidden"
            )
            yield _finding("breach", event.day, event.act, [provision], detail, doubts)


def _allows(provision: Provision, event: Event, timeline: Timeline) -> bool:
    """Whether a norm that is in force surely covers the event."""
    is_same = timeline.log.matches(provision.norm.act).get(event) == Match.YES
    doubts = unsettled.conditions(provision, timeline) + unsettled.manner(provision, event.act)
    return provision.norm.force in ("permission", "duty") and is_same and not doubts


def _unpermitted(provisions: Sequence[Provision], timeline: Timeline) -> Iterator[Finding]:
    """An act that is permitted only by clauses whose conditions did not surely hold. The contract may not forbid it."""
    speaking: dict[Event, list[Provision]] = {}
    for provision in provisions:
        for event in timeline.log.matches(provision.norm.act):
            speaking.setdefault(event, []).append(provision)
    for event, own in speaking.items():
        if all(provision.norm.force == "permission" for provision in own):
            doubts = [_terms(each, event, timeline) for each in own]
            if all(doubts):
                yield _finding("breach", event.day, event.act, own[:1], "done, and permitted only on terms", doubts[0])


def _terms(permission: Provision, event: Event, timeline: Timeline) -> list[str]:
    if not timeline.in_force(permission, event.moment):
        return ["if nothing else permits it"]
    if permission.is_restriction:  # it has a finding of its own
        return []
    return unsettled.conditions(permission, timeline) + unsettled.terms(permission) + _lateness(permission)


def _lateness(provision: Provision) -> list[str]:
    return [f"unless that was {provision.period.unit}"] if provision.period and provision.period.is_worded else []


def _outcomes(provision: Provision, timeline: Timeline) -> Iterator[Finding]:
    if not isinstance(deadline := provision.deadline, InAdvance):
        yield from filter(None, (_outcome(duty, timeline) for duty in timeline.spells[provision]))
        return
    words, doubts = event_words(provision), unsettled.conditions(provision, timeline)
    if named := [(event.day, is_sure) for event, is_sure in events_named(provision, timeline.log)]:
        doubts = [doubt for doubt in doubts if doubt != f"if {words}"]
        days = [
            (day, is_sure)
            for day, is_sure in named
            if timeline.triggers[provision].condition.holds(Moment.of(day).latest)
        ]
    elif not deadline.event and not doubts and set(provision.norm.conditions) - provision.norm.exceptions:
        is_past = bool(re.search("[ただ](とき|場合)", provision.clause.text))  # then it is not what lies ahead
        days = [(duty.since.day, not is_past) for duty in timeline.spells[provision]]
    else:
        doubts.append(f"the log does not show when {provision.deadline_words} is")
        for duty in timeline.spells[provision]:
            yield _finding(
                "open", duty.since.day, _bare(provision.norm.act), [provision], "due before an event", doubts
            )
        return
    done = deque(timeline.log.occurrences(provision.norm.act))
    doubts += unsettled.timing(provision)
    for day, is_sure in days:
        due, event = start_of(deadline.period, day, timeline.holidays), done.popleft() if done else None
        is_close = event is not None and event.day == day == due
        if event and event.day <= due and not is_close and not unsettled.timing(provision):
            continue
        own = (
            doubts + _excuses(provision, timeline) + ([] if is_sure else [f"if it counts back from the event of {day}"])
        )
        own += ["unless it came first on that day"] * is_close
        perhaps = [] if event else [other for other in timeline.log.matches(provision.norm.act) if other.day <= due]
        own += [f"unless {show(other.act)} on {other.moment} met it" for other in perhaps[:1]]
        outcome = f"done{' late,' * (event.day > due)} on {event.day}" if event else "not done"
        yield _finding("missed", due, _bare(provision.norm.act), [provision], f"owed before {day}; {outcome}", own)


def _excuses(provision: Provision, timeline: Timeline) -> list[str]:
    overriding = [other for other in _overriding(provision, timeline) if timeline.spells[other]]
    overriding += [other for other in _opposing(provision, "exemption", timeline) if timeline.spells[other]]
    return unsettled.limits(provision) + unsettled.occasion(provision) + list(map(_overrides, overriding))


def _lifts(other: Provision, duty: Spell, timeline: Timeline) -> bool:
    """Whether it is an exemption from the same act, and surely held before the duty was missed."""
    act, last = _bare(duty.provision.norm.act), duty.until or Moment.of(timeline.today)
    is_sure = not (unsettled.conditions(other, timeline) or unsettled.manner(other, act) or other.clause.doubts)
    is_same = other.norm.force == "exemption" and timeline.log.matcher.match(other.norm.act, act) == Match.YES
    return is_sure and is_same and timeline.in_force(other, last) is not None


def _outcome(duty: Spell, timeline: Timeline) -> Finding | None:
    provision, done, until = duty.provision, duty.done, duty.until
    act, period = _bare(provision.norm.act), provision.period
    if any(_lifts(other, duty, timeline) for other in _overriding(provision, timeline)):
        return None
    doubts = unsettled.conditions(provision, timeline)
    timing = unsettled.timing(provision) if period or provision.deadline or not done else unsettled.limits(provision)
    if provision.norm.is_urgent and not until and (done.day if done else timeline.today) > duty.since.day:
        timing.append("unless that is soon enough")
    if isinstance(provision.deadline, InMonth) and not provision.deadline.repeats:
        period = provision.norm.period if any(map(is_words, timeline.triggers[provision].doubts)) else None
    if done and period and any(map(is_words, timeline.triggers[provision].doubts)):
        return _finding("missed", done.day, act, [provision], f"done on {done.moment}, in time or not", doubts)
    if done and not duty.ends_before(done.moment):
        if timing or _lateness(provision):
            doubts += timing + _lateness(provision)
        elif until and until.earliest < done.moment.latest:
            doubts.append("unless the times of day, which the log lacks, show that it was in time")
        else:
            return None
        return _finding("missed", done.day, act, [provision], f"owed since {duty.since}; done on {done.moment}", doubts)
    if not done and any(map(is_words, timeline.triggers[provision].doubts)):  # nobody knows when its period began
        return _finding("open", duty.since.day, act, [provision], "not done, if it is owed", doubts)
    doubts += [f"unless {show(event.act)} on {event.moment} met it" for event in filter(None, [duty.perhaps])]
    doubts += timing
    if until and (done or duty.is_missed or until.day < timeline.today):
        doubts += _excuses(provision, timeline)
        if isinstance(provision.deadline, InMonth) and not provision.deadline.day and duty.since.day.day > 1:
            doubts.append("if it was owed for a part of a month")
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
        is_ranked = first.clause.line in second.clause.overridden_by or second.clause.line in first.clause.overridden_by
        is_one_rule = first.clause == second.clause and first.norm.conditions != second.norm.conditions
        if is_ranked or is_one_rule:
            continue
        if not is_opposed or first.is_restriction or timeline.log.matcher.match(second.norm.act, act) < Match.YES:
            continue
        doubts = (
            unsettled.conditions(first, timeline)
            + unsettled.conditions(second, timeline)
            + unsettled.manner(second, act)
        )
        for one, other in ((first, second), (second, first)):
            doubts += [_overrides(one)] * (one.norm.force != "ban" and _is_narrower(one, other))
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
