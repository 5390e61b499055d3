"""Inverse-Lambda: given a phrase's meaning and that of one child, find the meanings that the other can have.

Every answer is checked by reducing it. There may be none or several; the most general comes first.
"""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

from nvcore.logic.calculus.terms import (
    IDENTITY,
    Application,
    Conjunction,
    Constant,
    Irreducible,
    Lambda,
    Opened,
    Term,
    apply,
    bind,
    conjoin,
    conjuncts,
    open_lambda,
    spine,
)

MAX_STEPS = 20_000
MAX_ANSWERS = 6
MAX_REORDERED = 6  # among more conjuncts than this, only adjacent ones count as a subterm

# For a subterm, the arguments that make it out of the known child, or None if there are none.
_Matcher = Callable[[Term], Sequence[Term] | None]


class Inverter:
    """Holds one budget of steps for any number of inversions. Once that is spent, they have no answers."""

    def __init__(self, steps: int = MAX_STEPS) -> None:
        self.steps = steps

    def left(self, whole: Term, argument: Term) -> list[Term]:
        """Inverse-L: each F for which `F@argument` is `whole`."""
        return _checked(self._functions(whole, argument), lambda function: apply(function, argument) == whole)

    def right(self, whole: Term, function: Term) -> list[Term]:
        """Inverse-R: each F for which `function@F` is `whole`."""
        return _checked(self._arguments(whole, function), lambda argument: apply(function, argument) == whole)

    def _step(self) -> None:
        self.steps -= 1
        if self.steps < 0:
            raise Irreducible("the search is too long")

    def _functions(self, whole: Term, argument: Term) -> Iterator[Term]:
        variable = Opened()
        if argument == IDENTITY:
            yield bind(variable, Application(variable, whole))
            return
        for matcher in self._matchers(argument):
            hits: list[Term] = []
            everywhere = self._replace(whole, variable, matcher, hits, None)
            if hits:
                yield bind(variable, everywhere)
            for only in range(len(hits) if len(hits) > 1 else 0):
                yield bind(variable, self._replace(whole, variable, matcher, [], only))

    def _matchers(self, argument: Term) -> Iterator[_Matcher]:
        """The child itself; an instance of its body; and what it makes of a function that it applies."""
        yield lambda term: () if term == argument else None
        body, parameters, patterns = argument, [], []
        while type(body) is Lambda:
            parameters.append(Opened())
            body = open_lambda(body, parameters[-1])
            patterns.append((body, tuple(parameters)))
        for pattern, opened in reversed(patterns):
            yield self._instance_matcher(pattern, opened)
        if patterns and f"@({parameters[0].key}" in body.key:
            yield lambda term: self.right(term, argument)[:1] or None

    def _instance_matcher(self, pattern: Term, parameters: Sequence[Opened]) -> _Matcher:
        def matcher(term: Term) -> list[Term] | None:
            values = self._match(pattern, term, dict.fromkeys(parameters))
            found = [value for value in (values or {}).values() if value is not None]
            return found if len(found) == len(parameters) and pattern not in parameters else None

        return matcher

    def _match(self, pattern: Term, term: Term, values: dict[Term, Term | None]) -> dict[Term, Term | None] | None:
        self._step()
        if pattern in values:
            return {**values, pattern: term} if values[pattern] in (None, term) else None
        if not _alike(pattern, term):
            return None
        if type(pattern) is Lambda and type(term) is Lambda:
            variable = Opened()
            return self._match(open_lambda(pattern, variable), open_lambda(term, variable), values)
        rest = list(term.children)
        for part in pattern.children:
            for other in rest if type(pattern) is Conjunction else rest[:1]:
                if (extended := self._match(part, other, values)) is not None:
                    values = extended
                    rest.remove(other)
                    break
            else:
                return None
        return values

    def _replace(self, term: Term, variable: Opened, matcher: _Matcher, hits: list[Term], only: int | None) -> Term:
        """Put `variable@arguments` in place of every match, or of match number `only`."""

        def replacement(subterm: Term) -> Term | None:
            self._step()
            if (arguments := matcher(subterm)) is None:
                return None
            hits.append(subterm)
            return apply(variable, *arguments) if only in (None, len(hits) - 1) else subterm

        def visit(term: Term) -> Term:
            if (replaced := replacement(term)) is not None:
                return replaced
            if type(term) is Lambda:
                opened = Opened()
                return bind(opened, visit(open_lambda(term, opened)))
            if type(term) is Conjunction:
                parts = term.children
                for group in _groups(len(parts)):
                    if 1 < len(group) < len(parts) and (replaced := replacement(conjoin(parts[i] for i in group))):
                        kept = [i for i in range(len(parts)) if i not in group[1:]]
                        return conjoin(replaced if i == group[0] else visit(parts[i]) for i in kept)
            return term.with_children([visit(child) for child in term.children])

        return visit(term)

    def _arguments(self, whole: Term, function: Term) -> Iterator[Term]:
        if type(function) is not Lambda:
            return
        variable = Opened()
        for arguments, opposite in self._opposites(open_lambda(function, variable), whole, variable):
            answers = [opposite]
            for argument in reversed(arguments):
                answers = [found for answer in answers for found in self.left(answer, argument)][:MAX_ANSWERS]
            yield from answers

    def _opposites(self, pattern: Term, term: Term, variable: Opened) -> Iterator[tuple[list[Term], Term]]:
        """Align two terms. Gives the arguments of each use of the variable, and what can stand opposite it."""
        self._step()
        if variable.key not in pattern.key:
            return
        head, arguments = spine(pattern)
        if head == variable:
            yield arguments, term
        elif type(pattern) is Conjunction:
            yield from self._opposite_conjuncts(pattern, term, variable)
        elif type(pattern) is Lambda and type(term) is Lambda:
            opened = Opened()
            yield from self._opposites(open_lambda(pattern, opened), open_lambda(term, opened), variable)
        elif _alike(pattern, term):
            for part, other in zip(pattern.children, term.children, strict=True):
                yield from self._opposites(part, other, variable)

    def _opposite_conjuncts(self, pattern: Term, term: Term, variable: Opened) -> Iterator[tuple[list[Term], Term]]:
        rest, uses = list(conjuncts(term)), []
        for part in pattern.children:
            if variable.key in part.key:
                uses.append(part)
            elif part in rest:
                rest.remove(part)
            else:
                return
        for group in _groups(len(rest)):
            self._step()
            if len(uses) > 1 or len(group) == len(rest):
                yield from self._opposites(uses[0], conjoin(rest[i] for i in group), variable)


def _checked(candidates: Iterable[Term], holds: Callable[[Term], bool]) -> list[Term]:
    answers: list[Term] = []
    with contextlib.suppress(Irreducible, RecursionError):
        for candidate in candidates:
            if candidate not in answers and holds(candidate):
                answers.append(candidate)
                if len(answers) == MAX_ANSWERS:
                    break
    return answers


def _alike(pattern: Term, term: Term) -> bool:
    """Whether two terms agree in everything but their children."""
    if type(pattern) is not type(term) or len(pattern.children) != len(term.children):
        return False
    if type(pattern) is Constant and type(term) is Constant:
        return pattern.name == term.name
    return bool(pattern.children) or pattern == term


def _groups(count: int) -> Iterator[tuple[int, ...]]:
    """Sets of conjuncts that count as a subterm, by their positions: the longest first."""
    for size in range(count, 0, -1):
        if count <= MAX_REORDERED:
            yield from sorted(itertools.combinations(range(count), size), key=lambda group: group[-1] - group[0])
        else:
            yield from (tuple(range(first, first + size)) for first in range(count - size + 1))
