"""Forms as answer-set programs. Norms become rules over the predicates of `norms.lp`; other forms, plain rules."""

import re
from collections.abc import Iterator

from nvcore.logic.calculus.notation import is_call, is_comparison, show
from nvcore.logic.calculus.terms import Conjunction, Constant, Term, conjoin, conjuncts, subterms
from nvcore.logic.norms.reading import (
    NotConvertible,
    Period,
    alternatives,
    implication,
    is_normative,
    is_variable,
    norms,
    timed,
)

_IDENTIFIER = re.compile(r"(?!not$)[a-z][A-Za-z0-9_]*")
_INTEGER = re.compile(r"0|[1-9][0-9]{0,8}")
_VARIABLE = re.compile(r"[A-Z][A-Za-z0-9_]*")


def asp_term(term: Term) -> str:
    """A name that is no identifier, as in Japanese, becomes a string, and a call to it a tuple."""
    if type(term) is not Constant:
        raise NotConvertible(f"an answer-set program has no term for {show(term)}")
    arguments = [asp_term(argument) for argument in term.children]
    if _IDENTIFIER.fullmatch(term.name):
        return f"{term.name}({','.join(arguments)})" if arguments else term.name
    if not arguments and (_INTEGER.fullmatch(term.name) or _VARIABLE.fullmatch(term.name)):
        return term.name
    string = '"' + term.name.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
    return f"({','.join([string, *arguments])})" if arguments else string


def to_asp(form: Term, clause: int = 1) -> str:
    """One line of rules. `clause` numbers its norms, so that the lines of a contract can be one program."""
    return " ".join(_Clause(clause).rules(form) if is_normative(form) else _plain_rules(form))


def _period(period: Period | None) -> str:
    if period and period.is_worded:
        return f"worded({asp_term(Constant(period.unit))})"
    return f"{period.unit}({period.amount})" if period else "unlimited"


def _has_period(term: Term) -> bool:
    return any(is_call(part, "within", 2) for part in subterms(term))


class _Clause:
    def __init__(self, number: int) -> None:
        self._number = number
        self._conditions = 0
        self._rules: list[str] = []

    def rules(self, form: Term) -> list[str]:
        for norm in norms(form):
            conditions = [term for term in norm.conditions if term not in norm.exceptions or _has_period(term)]
            trigger = self._condition(conjoin(conditions)) if conditions else "start(T)"
            head = f"norm({self._number},{norm.force},{asp_term(norm.act)},{_period(norm.period)},T)"
            self._rules.append(f"{head} :- {trigger}.")
            for term in norm.conditions:
                if term not in conditions:
                    lifted = f"lifted({self._number},{asp_term(norm.act)},T)"
                    self._rules.append(f"{lifted} :- {self._condition(term.children[0])}.")
            if len(acts := alternatives(norm.act)) > 1:
                self._rules += [f"happens({asp_term(norm.act)},T) :- happens({asp_term(act)},T)." for act in acts]
            if norm.force == "duty":
                self._rules.append(f"imposes({self._number},{asp_term(norm.act)},{_period(norm.period)}).")
        return self._rules

    def _name(self, bodies: list[str]) -> str:
        """The clause and number of a new condition that is met when any of the bodies holds."""
        self._conditions += 1
        name = f"{self._number},{self._conditions}"
        self._rules += [f"met({name},T) :- {body}." for body in bodies]
        return name

    def _condition(self, term: Term) -> str:
        """A body that holds for each day T on which the condition comes true."""
        if is_call(term, "or", 2):
            return f"met({self._name([self._condition(part) for part in term.children])},T)"
        if type(term) is Conjunction:  # it comes true when one part does and the others already have
            parts = [self._name([self._condition(part)]) for part in term.children]
            bodies = [", ".join(f"{'met' if p == last else 'so_far'}({p},T)" for p in parts) for last in parts]
            return f"met({self._name(bodies)},T)"
        negated = is_call(term, "not", 1)
        act, period = timed(term.children[0] if negated else term)
        if not negated and period is None:
            return f"happens({asp_term(act)},T)"
        watched = f"{self._number},{asp_term(act)},{_period(period)}"
        self._rules.append(f"watch({watched}).")
        return f"{'omitted' if negated else 'timely'}({watched},T)"


def _plain_rules(form: Term) -> Iterator[str]:
    for statement in conjuncts(form):
        body: list[Term] = []
        while sides := implication(statement):
            body += conjuncts(sides[0])
            statement = sides[1]
        binding = [part for part in body if not is_call(part, "not", 1) and not is_comparison(part)]
        bound = {term for part in binding for term in subterms(part)}
        for term in (term for part in (statement, *body) for term in subterms(part)):
            if is_variable(term) and term not in bound:
                raise NotConvertible(f"no condition says what {show(term)} ranges over, so the rule would be unsafe")
        condition = f" :- {', '.join(_literal(part, 'not ') for part in body)}" if body else ""
        yield from (f"{_literal(head, '-')}{condition}." for head in conjuncts(statement))


def _literal(term: Term, negation: str) -> str:
    if is_comparison(term):
        return " > ".join(map(asp_term, term.children))
    sign, term = (negation, term.children[0]) if is_call(term, "not", 1) else ("", term)
    if implication(term) or is_call(term, "or", 2) or is_call(term, "not", 1):
        raise NotConvertible(f"{show(term)} is not a literal")
    text = asp_term(term)
    return sign + (text if _IDENTIFIER.match(text) else f"fact({text})")
