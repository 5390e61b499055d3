"""Runs clauses and an event log through clingo, for missed deadlines, breaches and conflicts."""

import bisect
import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from nvcore.errors import InputError, NvstreamError
from nvcore.logic.calculus.terms import Term, subterms
from nvcore.logic.conversions.asp import THEORY, asp_term, to_asp
from nvcore.logic.grammar.lexicon import fold
from nvcore.logic.norms.reading import NotConvertible, event, norms
from nvcore.logic.storage.tables import Row, in_columns, parse_rows, read_rows

if TYPE_CHECKING:
    from clingo import Symbol

MAX_YEARS = 50

_DATE = re.compile(r"(\d{4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,2}) ?日?(?:[t ]\d{1,2}:\d\d[\d:.+z -]*)?")


@dataclass(frozen=True)
class Clause:
    line: int
    text: str
    form: Term


@dataclass(frozen=True)
class Event:
    day: date
    act: Term
    line: int = 0


@dataclass(frozen=True)
class Finding:
    """`day` is a deadline's last day, a breach's day, a conflict's first, or when an open duty arose."""

    kind: Literal["missed", "breach", "conflict", "open"]
    day: date
    act: Term
    clauses: tuple[Clause, ...]
    detail: str


def parse_date(text: str) -> date:
    if match := _DATE.fullmatch(fold(text).strip()):
        with contextlib.suppress(ValueError):
            return date(*map(int, match.groups()))
    raise InputError(f"{text!r} is not a date with the year first, such as 2026-04-30")


def read_events(path: Path | str, encoding: str = "utf-8") -> list[Event]:
    def parse(row: Row) -> Event:
        row.require("a date", "an event")
        try:
            day = parse_date(row.cells[0])
        except InputError as error:
            raise row.fault(str(error)) from None
        try:
            return Event(day, event(row.term(1)), row.line)
        except NotConvertible as error:
            raise row.fault(str(error), 1) from None

    return parse_rows(in_columns(read_rows(path, encoding), "date", "event"), parse)


def why_uncheckable(form: Term) -> str | None:
    try:
        norms(form)
        to_asp(form)
    except InputError as error:
        return str(error)
    return None


def mentioned(clauses: Sequence[Clause]) -> set[Term]:
    """Whatever the clauses can be said to speak of. An event outside it changes nothing, and may be misspelled."""
    found = (norm for clause in clauses for norm in norms(clause.form))
    return {part for norm in found for term in (norm.act, *norm.conditions) for part in subterms(term)}


def check(clauses: Sequence[Clause], events: Sequence[Event], start: date, today: date) -> list[Finding]:
    """The findings as of the end of `today`, for clauses that hold from `start`. Events outside the two are ignored."""
    if not 0 <= (today - start).days <= MAX_YEARS * 366:
        raise InputError(
            f"the check would run from {start} to {today}; it must run forwards, {MAX_YEARS} years at most"
        )
    acts = mentioned(clauses)
    days: dict[Term, list[date]] = defaultdict(list)
    for day, act in sorted({(e.day, e.act) for e in events if e.act in acts}, key=lambda pair: pair[0]):
        if start <= day <= today:
            days[act].append(day)
    program = [to_asp(clause.form, number) for number, clause in enumerate(clauses)]
    program += [f"happens({asp_term(act)},{day.toordinal()})." for act in days for day in days[act]]
    program.append(f"start({start.toordinal()}). today({today.toordinal()}).")
    findings = _findings(_solve("\n".join(program)), clauses, days)
    return sorted(findings, key=lambda f: (f.kind == "open", f.day, [c.line for c in f.clauses], f.kind, f.act.key))


def _solve(program: str) -> list["Symbol"]:
    try:
        import clingo
    except ImportError:
        raise NvstreamError("this needs the clingo solver: pip install 'nvstream[solver]'") from None
    control = clingo.Control()
    control.add(THEORY.read_text("utf-8") + program)
    control.ground()
    with control.solve(yield_=True) as answers:
        for answer in answers:  # each rule looks only backwards in time, so there is exactly one
            return list(answer.symbols(shown=True))
    raise NvstreamError("the solver found the clauses' conditions circular, so that they have no outcome")


def _findings(
    symbols: Sequence["Symbol"], clauses: Sequence[Clause], days: dict[Term, list[date]]
) -> Iterator[Finding]:
    from clingo import SymbolType, parse_term

    acts = {parse_term(asp_term(norm.act)): norm.act for clause in clauses for norm in norms(clause.form)}

    def day(symbol: "Symbol") -> date:
        return date.fromordinal(min(symbol.number, date.max.toordinal()))

    for symbol in symbols:
        number, *rest = symbol.arguments
        clause = clauses[number.number]
        if symbol.name == "conflict":
            force, other, other_force, named, since = rest
            detail = f"the first clause's {force.name} meets the second's {other_force.name}"
            yield Finding("conflict", day(since), acts[named], (clause, clauses[other.number]), detail)
        elif symbol.name == "breach":
            yield Finding("breach", day(rest[1]), acts[rest[0]], (clause,), "done although it is forbidden")
        elif symbol.name == "open":
            due = f"due by {day(rest[2])}" if rest[2].type is SymbolType.Number else "no deadline"
            yield Finding("open", day(rest[1]), acts[rest[0]], (clause,), f"not done yet; {due}")
        else:
            act, arose, due_day = acts[rest[0]], day(rest[1]), day(rest[2])
            later = days.get(act, [])[bisect.bisect(days.get(act, []), due_day) :]
            outcome = f"done late, on {later[0]}" if later else "not done"
            yield Finding("missed", due_day, act, (clause,), f"owed since {arose}; {outcome}")
