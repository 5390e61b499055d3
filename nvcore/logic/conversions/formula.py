"""The connectives and quantifiers that the printed languages share."""

from collections.abc import Callable, Iterable

from nvcore.logic.calculus.notation import is_call, is_comparison, show_name
from nvcore.logic.calculus.terms import Conjunction, Constant, Term, constants
from nvcore.logic.norms.reading import NotConvertible, implication, is_variable

IMPLICATION, DISJUNCTION, CONJUNCTION, ATOM = range(4)


class Formula:
    """Prints the connectives that all the languages share. `special` prints the rest, or gives None."""

    def __init__(self, language: str, special: Callable[["Formula", Term], str | None] | None = None) -> None:
        self._language, self._special = language, special

    def __call__(self, term: Term, tightness: int = IMPLICATION) -> str:
        if self._special and (text := self._special(self, term)) is not None:
            return text
        if sides := implication(term):
            text, binds = f"{self(sides[0], DISJUNCTION)} → {self(sides[1])}", IMPLICATION
        elif is_comparison(term):
            return f"({self(term.children[0])} > {self(term.children[1])})"
        elif is_call(term, "or", 2):
            text, binds = " ∨ ".join(self(part, ATOM) for part in term.children), DISJUNCTION
        elif type(term) is Conjunction:
            text, binds = " ∧ ".join(self(part, ATOM) for part in term.children), CONJUNCTION
        elif is_call(term, "not", 1):
            return "¬" + self(term.children[0], ATOM)
        elif type(term) is Constant:
            return show_name(term.name) + (f"({','.join(map(self, term.children))})" if term.children else "")
        else:
            raise NotConvertible(f"{self._language} has no lambdas")
        return f"({text})" if binds < tightness else text


def variables(terms: Iterable[Term]) -> list[str]:
    return list(dict.fromkeys(part.name for term in terms for part in constants(term) if is_variable(part)))


def quantified(quantifier: str, names: Iterable[str], body: str) -> str:
    prefix = "".join(quantifier + name for name in names)
    return f"{prefix}({body})" if prefix else body
