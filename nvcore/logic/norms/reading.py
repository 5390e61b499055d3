"""Reads a form as norms: who must, may or must not do what, on which condition, and by when."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from nvcore.errors import InputError
from nvcore.logic.calculus.notation import is_call, is_comparison, show
from nvcore.logic.calculus.terms import (
    Conjunction,
    Constant,
    Term,
    conjoin,
    conjuncts,
    constants,
    is_opaque,
    subterms,
    transform,
)

UNITS = ("hours", "days", "business_days", "weeks", "months", "years")
MAX_AMOUNT = 100_000
_URGENCIES = ("immediately", "promptly", "without_delay")  # deadlines without a length
_WRAPPERS = {"within": 2, "by": 2, "qualified": 2, "only": 1} | dict.fromkeys(_URGENCIES, 1)

Force = Literal["duty", "ban", "permission", "exemption"]


class NotConvertible(InputError):
    """A form has no counterpart in the language that is asked for."""


@dataclass(frozen=True)
class Period:
    amount: int
    unit: str  # one of UNITS, or the opaque words of a deadline that has no length

    @property
    def is_worded(self) -> bool:
        return is_opaque(self.unit)


@dataclass(frozen=True)
class Statement:
    """A norm as the form has it."""

    force: Force
    acts: tuple[Term, ...]  # several if doing any one is enough
    premises: tuple[Term, ...]  # the implications that it stands under


@dataclass(frozen=True)
class Norm:
    force: Force
    act: Term
    period: Period | None
    conditions: tuple[Term, ...]
    exceptions: frozenset[Term] = frozenset()  # the conditions that were written as exceptions
    is_urgent: bool = False  # "promptly"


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
    return [_norm(statement) for statement in statements(form)]


def statements(form: Term) -> list[Statement]:
    """Times are dropped from a form that has them, since a norm always runs from the day of its condition."""
    return list(_statements(_untimed(form), ()))


def _untimed(form: Term) -> Term:
    premise = (implication(form) or (form,))[0]
    earlier = {part.name for term in conjuncts(premise) if not is_comparison(term) for part in constants(term)}

    def drop(term: Term) -> Term:
        if is_comparison(term):
            later, sooner = constants(term)[1:]
            if not (is_time(later) and is_time(sooner) and sooner.name in earlier and later.name not in earlier):
                raise NotConvertible(f"{show(term)} does not say that a duty follows its condition")
        elif type(term) is Constant and term.children and is_time(term.children[-1]):
            return term.with_children(term.children[:-1])
        elif type(term) is Conjunction and not all(map(is_comparison, term.children)):
            return conjoin(part for part in term.children if not is_comparison(part))
        return term

    return transform(form, drop)


def _statements(form: Term, premises: tuple[Term, ...]) -> Iterator[Statement]:
    if type(form) is Conjunction:
        for part in form.children:
            yield from _statements(part, premises)
    elif sides := implication(form):
        yield from _statements(sides[1], (*premises, form))
    elif is_call(form, "obl", 1) or is_call(form, "perm", 1):
        forces: tuple[Force, Force] = ("duty", "ban") if is_call(form, "obl", 1) else ("permission", "exemption")
        for content in conjuncts(form.children[0]):
            negated = is_call(content, "not", 1)
            acts = alternatives(content.children[0] if negated else content)
            # A duty leaves the choice to its bearer; any other norm holds for each of the acts.
            for chosen in [acts] if forces[negated] == "duty" else ([act] for act in acts):
                yield Statement(forces[negated], tuple(chosen), premises)
    else:
        raise NotConvertible(f"{show(form)} is neither obl(...) nor perm(...)")


def _norm(statement: Statement) -> Norm:
    acts, periods = zip(*map(timed, statement.acts), strict=True)
    if len(set(periods)) > 1:
        raise NotConvertible("the acts between which it leaves a choice have different deadlines")
    act = functools.reduce(lambda rest, first: Constant("or", (first, rest)), reversed(acts))
    conditions = tuple(premise.children[0] for premise in statement.premises)
    exceptions = frozenset(premise.children[0] for premise in statement.premises if is_exception(premise))
    is_urgent = any(wrapper.name in _URGENCIES for each in statement.acts for wrapper in layers(each)[1])
    return Norm(statement.force, act, periods[0], conditions, exceptions, is_urgent)


def alternatives(term: Term) -> list[Term]:
    return [act for side in term.children for act in alternatives(side)] if is_call(term, "or", 2) else [term]


def is_exception(premise: Term) -> bool:
    """Whether one word, such as "unless", gave both the implication and its negation. Only a derived form can tell."""
    condition = premise.children[0]
    if type(premise) is not Constant or type(condition) is not Constant:
        return False
    return is_call(condition, "not", 1) and premise.origin is not None and condition.origin == premise.origin


def layers(term: Term) -> tuple[Term, list[Constant]]:
    """An act's verb with its arguments, and what is wrapped around it, from the outside in."""
    wrappers = []
    while type(term) is Constant and _WRAPPERS.get(term.name) == len(term.children):
        wrappers.append(term)
        term = term.children[0]
    return term, wrappers


def timed(term: Term) -> tuple[Term, Period | None]:
    """An event with its qualifiers, and the period within which it falls if the term gives one."""
    act, wrappers = layers(term)
    act, periods = event(act), [_period(wrapper.children[1]) for wrapper in wrappers if wrapper.name == "within"]
    if len(periods) > 1:
        raise NotConvertible(f"{show(term)} has two deadlines")
    for wrapper in reversed(wrappers):
        if wrapper.name not in ("within", *_URGENCIES):
            act = wrapper.with_children((act, *wrapper.children[1:]))
    return event(act), periods[0] if periods else None


def _period(length: Term) -> Period:
    if type(length) is Constant and is_opaque(length.name):
        return Period(0, length.name)
    if type(length) is Constant and length.name in UNITS and len(length.children) == 1:
        amount = show(length.children[0])
        if amount.isdecimal() and len(amount) < 10 and int(amount) <= MAX_AMOUNT:
            return Period(int(amount), length.name)
    raise NotConvertible(f"the period {show(length)} is not a whole number of {', '.join(UNITS[:-1])} or {UNITS[-1]}")


def event(term: Term) -> Term:
    """The term, if it is something that a log can record."""
    logical = type(term) is Constant and term.name in ("not", "or", "implies", ">", "obl", "perm", "within")
    if logical or any(type(part) is not Constant for part in subterms(term)):
        raise NotConvertible(f"{show(term)} is not a single event")
    if variable := next((part for part in subterms(term) if is_variable(part)), None):
        raise NotConvertible(f"{show(term)} has the variable {show(variable)}; names are written in lower case")
    return term
