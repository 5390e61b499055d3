"""Reads a form as norms: who must, may or must not do what, on which condition, and by when."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from nvcore.errors import InputError
from nvcore.logic.calculus.notation import is_call, is_comparison, show
from nvcore.logic.calculus.terms import Conjunction, Constant, Term, conjoin, conjuncts, constants, subterms, transform

UNITS = ("days", "weeks", "months", "years")
MAX_AMOUNT = 100_000
_URGENCIES = ("immediately", "promptly", "without_delay")  # deadlines without a length

Force = Literal["duty", "ban", "permission", "exemption"]


class NotConvertible(InputError):
    """A form has no counterpart in the language that is asked for."""


@dataclass(frozen=True)
class Period:
    amount: int
    unit: str


@dataclass(frozen=True)
class Norm:
    force: Force
    act: Term
    period: Period | None
    conditions: tuple[Term, ...]


def implication(term: Term) -> tuple[Term, Term] | None:
    if is_call(term, "implies", 2) or (is_call(term, ">", 2) and not is_comparison(term)):
        return term.children[0], term.children[1]
    return None


def is_variable(term: Term) -> bool:
    """A capitalized argument stands for anything."""
    return type(term) is Constant and not term.children and term.name.isascii() and term.name[0].isupper()


def is_time(term: Term) -> bool:
    return type(term) is Constant and not term.children and term.name[0] == "T" and term.name[1:].isdecimal()


def is_normative(form: Term) -> bool:
    return any(is_call(part, "obl", 1) or is_call(part, "perm", 1) for part in subterms(form))


def norms(form: Term) -> list[Norm]:
    """Times are dropped from a form that has them, since a norm always runs from the day of its condition."""
    return list(_norms(_untimed(form), ()))


def _untimed(form: Term) -> Term:
    premise = (implication(form) or (form,))[0]
    earlier = {part.name for term in conjuncts(premise) if not is_comparison(term) for part in constants(term)}

    def drop(term: Term) -> Term:
        if is_comparison(term):
            later, sooner = constants(term)[1:]
            if not (is_time(later) and is_time(sooner) and sooner.name in earlier and later.name not in earlier):
                raise NotConvertible(f"{show(term)} does not say that a duty follows its condition")
        elif type(term) is Constant and term.children and is_time(term.children[-1]):
            return Constant(term.name, term.children[:-1])
        elif type(term) is Conjunction and not all(map(is_comparison, term.children)):
            return conjoin(part for part in term.children if not is_comparison(part))
        return term

    return transform(form, drop)


def _norms(form: Term, conditions: tuple[Term, ...]) -> Iterator[Norm]:
    if type(form) is Conjunction:
        for part in form.children:
            yield from _norms(part, conditions)
    elif sides := implication(form):
        yield from _norms(sides[1], (*conditions, sides[0]))
    elif is_call(form, "obl", 1) or is_call(form, "perm", 1):
        for content in conjuncts(form.children[0]):
            negated = is_call(content, "not", 1)
            act, period = timed(content.children[0] if negated else content)
            forces: tuple[Force, Force] = ("duty", "ban") if is_call(form, "obl", 1) else ("permission", "exemption")
            yield Norm(forces[negated], act, period, conditions)
    else:
        raise NotConvertible(f"{show(form)} is neither obl(...) nor perm(...)")


def timed(term: Term) -> tuple[Term, Period | None]:
    """An event, and the period within which it falls if the term gives one."""
    if any(is_call(term, urgency, 1) for urgency in _URGENCIES):
        return timed(term.children[0])
    if not is_call(term, "within", 2):
        return event(term), None
    act, length = term.children
    if type(length) is Constant and length.name in UNITS and len(length.children) == 1:
        amount = show(length.children[0])
        if amount.isdecimal() and len(amount) < 10 and int(amount) <= MAX_AMOUNT:
            act, inner = timed(act)
            if inner is None:
                return act, Period(int(amount), length.name)
            raise NotConvertible(f"{show(term)} has two deadlines")
    raise NotConvertible(f"the period {show(length)} is not a whole number of {', '.join(UNITS[:-1])} or {UNITS[-1]}")


def event(term: Term) -> Term:
    """The term, if it is something that a log can record."""
    logical = type(term) is Constant and term.name in ("not", "or", "implies", ">", "obl", "perm", "within")
    if logical or any(type(part) is not Constant for part in subterms(term)):
        raise NotConvertible(f"{show(term)} is not a single event")
    if variable := next((part for part in subterms(term) if is_variable(part)), None):
        raise NotConvertible(f"{show(term)} has the variable {show(variable)}; names are written in lower case")
    return term
