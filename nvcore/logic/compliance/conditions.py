"""A norm's condition over time: the days on which it comes true, and whether it holds at an instant."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from nvcore.logic.calculus.notation import is_call
from nvcore.logic.calculus.terms import Conjunction, Constant, Term
from nvcore.logic.compliance.deadlines import InMonth, OnDate
from nvcore.logic.compliance.events import Moment, is_words
from nvcore.logic.compliance.matching import Match
from nvcore.logic.compliance.provisions import Log, Provision
from nvcore.logic.norms.reading import Period, alternatives, timed


class Occurrences:
    """Something that happens now and then, and holds from its first time on."""

    def __init__(self, moments: Sequence[Moment] = ()) -> None:
        self._by_day: dict[date, list[Moment]] = defaultdict(list)
        self._first = datetime.max
        for moment in moments:
            self.add(moment)

    def add(self, moment: Moment) -> None:
        self._by_day[moment.day].append(moment)
        self._first = min(self._first, moment.earliest)

    def on(self, day: date) -> Sequence[Moment]:
        return self._by_day.get(day, ())

    def holds(self, instant: datetime) -> bool:
        return self._first <= instant


@dataclass
class Absence:
    """That something has not happened: true from the start, until it does. Later days cannot change the past."""

    of: "Condition"
    start: date

    def on(self, day: date) -> Sequence[Moment]:
        return [Moment.of(day)] if day == self.start else ()

    def holds(self, instant: datetime) -> bool:
        return not self.of.holds(instant)


@dataclass
class Combination:
    parts: Sequence["Condition"]
    needs_all: bool

    def on(self, day: date) -> Sequence[Moment]:
        """All of them come true with the last."""
        found = max((part.on(day) for part in self.parts), key=lambda moments: (len(moments), list(moments[-1:])))
        return found if found and self.holds(Moment.of(day).latest) else ()

    def holds(self, instant: datetime) -> bool:
        return (all if self.needs_all else any)(part.holds(instant) for part in self.parts)


Condition = Occurrences | Absence | Combination


@dataclass(eq=False)
class Watch:
    """A condition that waits to see whether an act is done in time."""

    act: Term
    period: Period | None  # without one, the deadlines are those of the duties
    duties: list[Provision]  # the other clauses that ask for the act
    wants_omission: bool
    outcomes: Occurrences = field(default_factory=Occurrences)


class Trigger:
    """One provision's conditions. Words that the log does not settle count in the norm's favour, and as doubts."""

    def __init__(
        self, provision: Provision, provisions: Sequence[Provision], log: Log, start: date, renewals: Sequence[date]
    ) -> None:
        self._provision, self._provisions, self._log, self._start = provision, provisions, log, start
        self.watches: list[Watch] = []
        self.doubts: list[Term] = []
        parts = [
            self._condition(term, is_exception=term in provision.norm.exceptions) for term in provision.norm.conditions
        ]
        parts += [Occurrences([Moment.of(day) for day in renewals])] if renewals else []
        self.condition = Combination(parts or [self._always()], needs_all=True)

    def _always(self) -> Condition:
        return Absence(Occurrences(), self._start)

    def _happenings(self, act: Term) -> Occurrences:
        return Occurrences([event.moment for event in self._log.occurrences(act)])

    def _is_open(self, words: Term) -> bool:
        return not self._log.occurrences(words) and not self._log.occurrences(Constant("not", (words,)))

    def _condition(self, term: Term, *, is_exception: bool = False) -> Condition:
        if type(term) is Conjunction or is_call(term, "or", 2):
            return Combination([self._condition(part) for part in term.children], type(term) is Conjunction)
        negated = is_call(term, "not", 1)
        inner = term.children[0] if negated else term
        if type(inner) is Conjunction or is_call(inner, "or", 2) or is_call(inner, "not", 1):
            return Absence(self._condition(inner), self._start)
        if is_words(inner) and self._is_open(inner):
            self.doubts.append(term)
            return self._always()
        act, period = timed(inner)
        if not period and not negated:
            return self._happenings(act)
        duties = [
            other for other in self._provisions if other.clause != self._provision.clause and self._asks(other, act)
        ]
        has_deadline = any(
            isinstance(o.deadline, OnDate | InMonth) or (o.period and not o.period.is_worded) for o in duties
        )
        if period and period.is_worded:
            self.doubts.append(Constant(period.unit))
        elif period or (negated and has_deadline and not is_exception):
            self.watches.append(watch := Watch(act, period, duties, negated))
            return watch.outcomes
        return Absence(self._happenings(act), self._start) if negated else self._happenings(act)

    def _asks(self, provision: Provision, act: Term) -> bool:
        found = (self._log.matcher.match(act, each) for each in alternatives(provision.norm.act))
        return provision.norm.force == "duty" and max(found) >= Match.LOOSE
