"""Goes through the days on which anything changes, and notes when each norm arises and how each duty ends."""

import bisect
import heapq
import itertools
from collections import Counter, defaultdict, deque
from collections.abc import Container, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta

from nvcore.logic.compliance.conditions import Trigger, Watch
from nvcore.logic.compliance.deadlines import InMonth, OnDate
from nvcore.logic.compliance.events import Event, Moment
from nvcore.logic.compliance.matching import Match
from nvcore.logic.compliance.periods import end_of
from nvcore.logic.compliance.provisions import Log, Provision, Spell
from nvcore.logic.norms.reading import Period


@dataclass
class _Clock:
    watch: Watch
    until: Moment
    duty: Spell | None  # whose act it waits for; without one it runs from the start


class Timeline:
    def __init__(
        self, provisions: Sequence[Provision], log: Log, start: date, today: date, holidays: Container[date]
    ) -> None:
        self.log, self.today, self.holidays = log, today, holidays
        renewals = {
            p: list(p.deadline.renewals(start, today)) if isinstance(p.deadline, InMonth) else [] for p in provisions
        }
        self.triggers = {p: Trigger(p, provisions, log, start, renewals[p]) for p in provisions}
        self.spells: dict[Provision, list[Spell]] = {provision: [] for provision in provisions}
        self.days: list[date] = []
        self._watches = [watch for trigger in self.triggers.values() for watch in trigger.watches]
        # One provision's duties fall due in the order in which they arise.
        self._owed: dict[Provision, deque[Spell]] = defaultdict(deque)
        self._overdue: dict[Provision, deque[Spell]] = defaultdict(deque)
        self._agenda = sorted({start, *(event.day for event in log.events), *itertools.chain(*renewals.values())})
        self._clocks = [
            _Clock(watch, self._end(watch.period, Moment.of(start)), None)
            for watch in self._watches
            if watch.period and not watch.duties
        ]
        by_day: dict[date, list[Event]] = defaultdict(list)
        for event in log.events:
            by_day[event.day].append(event)
        while self._agenda and (day := heapq.heappop(self._agenda)) <= today:
            if day not in self.days[-1:]:
                self.days.append(day)
                self._live(day, by_day[day])

    def in_force(self, provision: Provision, moment: Moment) -> Spell | None:
        """Of the times that the norm has arisen by then, the last one lasts longest."""
        count = bisect.bisect(self.spells[provision], moment.day, key=lambda spell: spell.since.day)
        if not count or not self.triggers[provision].condition.holds(moment.latest):
            return None
        spell = self.spells[provision][count - 1]
        return None if spell.ends_before(moment) or (spell.done and spell.done.day < moment.day) else spell

    def _end(self, period: Period, since: Moment) -> Moment:
        end = end_of(period, since, self.holidays)
        heapq.heappush(self._agenda, end.day + timedelta(1))
        return end

    def _due(self, provision: Provision, since: Moment) -> Moment | None:
        if isinstance(provision.deadline, OnDate | InMonth):
            day = min(provision.deadline.last_day(since.day), date.max - timedelta(2))
            heapq.heappush(self._agenda, max(day + timedelta(1), since.day))
            return Moment.of(day, time.max)
        period = provision.period
        return self._end(period, since) if period and not period.is_worded else None

    def _live(self, day: date, events: Sequence[Event]) -> None:
        self._expire(day)
        unspent, arisen = list(events), Counter[Provision]()
        while True:  # an act in time can give rise to a duty that is met on the same day
            unspent = [event for event in unspent if not self._settle(event)]
            self._read_clocks(day)
            if not self._raise_norms(day, arisen):
                break
        for event in unspent:
            self._settle_late(event)
        for provision, duties in self._owed.items():
            if duties and not self.triggers[provision].condition.holds(Moment.of(day).latest):
                lapsed = set(duties)  # their exception has come true
                self.spells[provision] = [spell for spell in self.spells[provision] if spell not in lapsed]
                duties.clear()

    def _expire(self, day: date) -> None:
        for provision, duties in self._owed.items():
            while duties and duties[0].ends_before(Moment.of(day)):
                duty = duties.popleft()
                duty.is_missed = True
                self._overdue[provision] += [] if duty.done else [duty]
                for watch in self._watches:
                    if not watch.period and provision in watch.duties and self._is_sure(duty):
                        watch.outcomes.add(Moment.of(day))

    def _is_sure(self, duty: Spell) -> bool:
        return not self.triggers[duty.provision].doubts and not duty.perhaps

    def _raise_norms(self, day: date, arisen: Counter[Provision]) -> bool:
        before = arisen.total()
        for provision, trigger in self.triggers.items():
            for since in trigger.condition.on(day)[arisen[provision] :]:
                arisen[provision] += 1
                spell = Spell(provision, since, self._due(provision, since))
                self.spells[provision].append(spell)
                if provision.norm.force == "duty" and not provision.is_restriction:
                    self._owed[provision].append(spell)
                    for watch in self._watches:
                        if watch.period and provision in watch.duties and not trigger.doubts:
                            self._clocks.append(_Clock(watch, self._end(watch.period, since), spell))
        return arisen.total() > before

    def _match(self, provision: Provision, event: Event) -> Match:
        return self.log.matches(provision.norm.act).get(event, Match.NO)

    def _settle(self, event: Event) -> bool:
        """Let the event meet the duty that is due first. Whether it did, and so is spent."""
        candidates: list[Spell] = []
        for provision, duties in self._owed.items():
            # What is done in the month in which it was missed is that month's, and not the next one's.
            missed = self._overdue[provision] if isinstance(provision.deadline, InMonth) else ()
            is_late = bool(missed) and any(d.until and str(d.until)[:7] == str(event.day)[:7] for d in missed)
            if duties and not is_late and (match := self._match(provision, event)) > Match.NO:
                running = (duty for duty in duties if not duty.ends_before(event.moment))
                if match >= Match.LOOSE:
                    candidates += itertools.islice(running, 1)
                elif duty := next((duty for duty in running if duty.perhaps in (None, event)), None):
                    duty.perhaps = event
        # A duty that may not exist takes the event from no other.
        sure = [duty for duty in candidates if not self.triggers[duty.provision].doubts]
        first = min(sure, key=lambda duty: (duty.until is None, duty.until or duty.since), default=None)
        for duty in candidates:
            is_same = first and (duty.since, duty.provision.norm.conditions) == (
                first.since,
                first.provision.norm.conditions,
            )
            if is_same or duty not in sure:
                duty.done = event
                self._owed[duty.provision].remove(duty)
        return first is not None

    def _settle_late(self, event: Event) -> None:
        """An event that meets no duty in time makes up for the one that was due first."""
        waiting = [duties[0] for duties in self._overdue.values() if duties]
        for duties in self._owed.values():  # those whose hour has passed today
            waiting += (d for d in itertools.takewhile(lambda d: d.ends_before(event.moment), duties) if not d.done)
        late = [duty for duty in waiting if self._match(duty.provision, event) >= Match.LOOSE]
        if duty := min(late, key=lambda duty: duty.until or duty.since, default=None):
            duty.done = event
            if duty.is_missed:
                self._overdue[duty.provision].popleft()

    def _read_clocks(self, day: date) -> None:
        running = []
        for clock in self._clocks:
            done = clock.duty.done if clock.duty else next(iter(self.log.occurrences(clock.watch.act)), None)
            if done and done.day <= day and done.moment.earliest <= clock.until.latest:
                if not clock.watch.wants_omission:
                    clock.watch.outcomes.add(done.moment)
            elif clock.until.day >= day:
                running.append(clock)
            elif clock.watch.wants_omission:
                clock.watch.outcomes.add(Moment.of(day))
        self._clocks = running
