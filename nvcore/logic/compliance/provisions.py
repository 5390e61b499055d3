"""The norms of a contract, each with what it takes to follow it through a log."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nvcore.logic.calculus.notation import is_call
from nvcore.logic.calculus.terms import Conjunction, Constant, Term
from nvcore.logic.chunking.vocabulary import PHRASES
from nvcore.logic.compliance.deadlines import Deadline, InMonth, read_deadline
from nvcore.logic.compliance.events import Event, Moment, is_words
from nvcore.logic.compliance.matching import Match, Matcher, verb_and_roles
from nvcore.logic.norms.reading import Norm, Period, alternatives, layers, norms, timed


@dataclass(frozen=True)
class Clause:
    line: int
    text: str
    form: Term
    overridden_by: frozenset[int] = frozenset()  # the lines of the clauses that come before it
    doubts: tuple[str, ...] = ()  # what was not read, and may limit it


@dataclass(eq=False)
class Provision:
    clause: Clause
    norm: Norm
    deadline: Deadline | None = None  # of a duty, where a calendar can follow its words
    deadline_words: str = ""

    def __post_init__(self) -> None:
        period = self.norm.period
        for words in ([period.unit] if period else self.words) if self.norm.force == "duty" else ():
            deadline = read_deadline(words) if words.startswith("{") else None
            is_adrift = isinstance(deadline, InMonth) and not deadline.repeats and not self.norm.conditions
            if deadline and not is_adrift:  # 翌月 has to follow something
                self.deadline, self.deadline_words = deadline, words

    @property
    def period(self) -> Period | None:
        return None if self.deadline else self.norm.period

    @property
    def words(self) -> list[str]:
        """Its opaque qualifiers."""
        parts = [part for wrapper in self.qualifiers for part in wrapper.children[1:]]
        return [part.name for part in parts if type(part) is Constant and is_words(part)]

    @property
    def qualifiers(self) -> list[Constant]:
        return [wrapper for act in alternatives(self.norm.act) for wrapper in layers(act)[1]]

    @property
    def is_restriction(self) -> bool:
        """A norm like "shall only use it for X" limits an act, and does not ask for it."""
        is_limited = not (self.norm.force == "duty" and self.norm.period) and any(
            map(PHRASES["restricts"].search, self.words)
        )
        return self.norm.force != "ban" and (is_limited or any(wrapper.name == "only" for wrapper in self.qualifiers))


@dataclass(eq=False)
class Spell:
    """One time that a norm arose."""

    provision: Provision
    since: Moment
    until: Moment | None
    done: Event | None = None  # of a duty: what met it, in time or late
    perhaps: Event | None = None  # what may have met it
    is_missed: bool = False

    def ends_before(self, moment: Moment) -> bool:
        return self.until is not None and self.until.latest < moment.earliest


def provisions_of(clauses: Sequence[Clause]) -> list[Provision]:
    return [Provision(clause, norm) for clause in clauses for norm in norms(clause.form)]


def events_in(condition: Term) -> Iterator[Term]:
    """The events that a condition asks about. Raises `NotConvertible` if it asks about anything else."""
    if type(condition) is Conjunction or is_call(condition, "or", 2) or is_call(condition, "not", 1):
        for part in condition.children:
            yield from events_in(part)
    else:
        yield timed(condition)[0]


def acts_of(provisions: Sequence[Provision]) -> list[Term]:
    asked = [act for provision in provisions for condition in provision.norm.conditions for act in events_in(condition)]
    return [*(act for provision in provisions for act in alternatives(provision.norm.act)), *asked]


class Log:
    """Events in order of time, found by the acts that they match."""

    def __init__(self, events: Sequence[Event], provisions: Sequence[Provision]) -> None:
        self.matcher = Matcher(acts_of(provisions))
        self.events = sorted(events, key=lambda event: event.moment)
        self._by_verb: dict[str, list[Event]] = defaultdict(list)
        self._found: dict[Term, dict[Event, Match]] = {}
        for event in self.events:
            self._by_verb[verb_and_roles(event.act)[0]].append(event)

    def matches(self, act: Term) -> dict[Event, Match]:
        if act not in self._found:
            verbs = dict.fromkeys(verb_and_roles(each)[0] for each in alternatives(act))
            events = sorted((event for verb in verbs for event in self._by_verb[verb]), key=lambda event: event.moment)
            verdicts = {each: self.matcher.match(act, each) for each in {event.act for event in events}}
            self._found[act] = {event: verdicts[event.act] for event in events if verdicts[event.act] > Match.NO}
        return self._found[act]

    def occurrences(self, act: Term) -> list[Event]:
        return [event for event, match in self.matches(act).items() if match >= Match.LOOSE]
