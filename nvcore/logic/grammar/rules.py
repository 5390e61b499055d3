"""The ways in which two neighbours combine.

A strict grammar has the paper's rules: application, and N as NP. A relaxed one adds the rules that loosely worded
sentences need; it expects NP to be an entity, and N, PP and a sentence that lacks an NP to be properties.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from nvcore.logic.calculus.notation import parse_term
from nvcore.logic.calculus.terms import Term, apply, rename
from nvcore.logic.grammar.categories import BACKWARD, FORWARD, NP, PP, Category, N, S, functor

MAX_REMEMBERED = 300_000

_LACKS_SUBJECT, _LACKS_OBJECT = functor(S, BACKWARD, NP), functor(S, FORWARD, NP)
_RELATIONS = (functor(_LACKS_SUBJECT, FORWARD, NP), functor(PP, FORWARD, NP))
_PROPERTIES = (PP, _LACKS_SUBJECT, _LACKS_OBJECT)

_COMPOSE = parse_term("#f.#g.#x.f@(g@x)")
_RAISE = parse_term("#subject.#relation.#x.relation@x@subject")
_INTERSECT = parse_term("#f.#g.#x.f@x ∧ g@x")
_QUANTIFY = parse_term("#relation.#noun.#x.some(#y.noun@y ∧ relation@y@x)")


@dataclass(frozen=True, eq=False)
class CombinatoryRule:
    name: str
    result: Category
    features: tuple[str, ...] = ()
    function_first: bool = True
    combinator: Term | None = None

    def combine(self, left: Term, right: Term) -> Term | None:
        if self.combinator is not None:
            return apply(self.combinator, left, right)
        return apply(left, right) if self.function_first else apply(right, left)


def fills(category: Category, wanted: Category) -> bool:
    """Whether a category can be the argument that is wanted, if need be by the rule N => NP."""
    return category is wanted or (category is N and wanted is NP)


@dataclass
class Grammar:
    relaxed: bool = False
    quantifier: str = ""  # the constant that says "there is", for a bare noun as an object
    _rules: dict[tuple[Category, Category], list[CombinatoryRule]] = field(
        default_factory=dict, repr=False, compare=False
    )
    _results: dict[tuple[CombinatoryRule, str, str], Term | None] = field(
        default_factory=dict, repr=False, compare=False
    )

    @property
    def roots(self) -> tuple[Category, ...]:
        return (S, N, NP, PP, _LACKS_SUBJECT) if self.relaxed else (S,)

    def rules(self, left: Category, right: Category) -> list[CombinatoryRule]:
        if (rules := self._rules.get((left, right))) is None:
            rules = self._rules[left, right] = list((self._relaxed if self.relaxed else self._strict)(left, right))
        return rules

    def combine(self, rule: CombinatoryRule, left: Term, right: Term) -> Term | None:
        """As `rule.combine`, but remembered, so the conjuncts may come in another order."""
        key = (rule, left.key, right.key)
        try:
            return self._results[key]
        except KeyError:
            if len(self._results) >= MAX_REMEMBERED:
                self._results.clear()
            result = self._results[key] = rule.combine(left, right)
            return result

    def _strict(self, left: Category, right: Category) -> Iterator[CombinatoryRule]:
        if left.slash == FORWARD and fills(right, left.argument):
            yield CombinatoryRule(">", left.result)
        if right.slash == BACKWARD and fills(left, right.argument):
            yield CombinatoryRule("<", right.result, function_first=False)

    def _relaxed(self, left: Category, right: Category) -> Iterator[CombinatoryRule]:
        def rule(
            name: str, result: Category, combinator: Term | None = None, function_first: bool = True
        ) -> CombinatoryRule:
            return CombinatoryRule(name, result, (f"rule {name} {left} {right}",), function_first, combinator)

        if left.slash == FORWARD and left.argument is right:
            yield rule(">", left.result)
        if right.slash == BACKWARD and right.argument is left:
            yield rule("<", right.result, function_first=False)
        if left is N and right is functor(NP, FORWARD, N):
            yield rule("<swap", NP, function_first=False)
        if right in _RELATIONS and left.slash == FORWARD and left.argument is right.result:
            yield rule(">B", functor(left.result, FORWARD, NP), _COMPOSE)
        if left is NP and right in _RELATIONS:
            yield rule(">T", _LACKS_OBJECT, _RAISE)
        if (left is N and right in _PROPERTIES) or (left in (PP, N) and right is N):
            yield rule("∧", N, _INTERSECT)
        if self.quantifier and left in _RELATIONS and right is N:
            yield rule("∃", left.result, rename(_QUANTIFY, {"some": self.quantifier}))
