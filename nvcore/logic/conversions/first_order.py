"""Forms as first-order logic."""

from nvcore.logic.calculus.notation import variable_names
from nvcore.logic.calculus.terms import Constant, Lambda, Term, apply
from nvcore.logic.conversions.formula import Formula, quantified, variables
from nvcore.logic.norms.reading import NotConvertible

_QUANTIFIERS = {"exists": "∃", "forall": "∀"}


def to_first_order(form: Term) -> str:
    """Capitalized arguments are universal. The variables of a question, `#x.B`, stay free."""
    names = variable_names(form)

    def opened(function: Term) -> tuple[str, Term]:
        name = next(names)
        if (body := apply(function, Constant(name))) is None:
            raise NotConvertible("first-order logic cannot apply a variable")
        return name, body

    def special(formula: Formula, term: Term) -> str | None:
        if type(term) is Constant and term.name in _QUANTIFIERS and [*map(type, term.children)] == [Lambda]:
            name, body = opened(term.children[0])
            return quantified(_QUANTIFIERS[term.name], [name], formula(body))
        return None

    while type(form) is Lambda:
        _, form = opened(form)
    return quantified("∀", variables([form]), Formula("first-order logic", special)(form))
