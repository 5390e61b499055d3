"""Forms as laws of the temporal deontic action language of Giordano et al."""

from nvcore.logic.calculus.notation import is_call
from nvcore.logic.calculus.terms import Constant, Term, conjoin, constants
from nvcore.logic.conversions.formula import ATOM, Formula
from nvcore.logic.norms.reading import Norm, NotConvertible, event, norms


def to_action_law(form: Term) -> str:
    def special(formula: Formula, term: Term) -> str | None:
        if is_call(term, "T", 0):
            return "⊤"
        if is_call(term, "not", 1):
            return "¬" + operand(formula, term.children[0])
        for verb, sign in (("creates", ""), ("cancels", "¬")):
            if is_call(term, verb, 2) and is_call(term.children[0], "action", 1):
                return f"[{formula(term.children[0].children[0])}]{sign}{operand(formula, term.children[1])}"
        if is_call(term, "until", 2) and is_call(term.children[0], "a", 1) and is_call(term.children[1], "b", 2):
            (before,), (action, after) = term.children[0].children, term.children[1].children
            return f"{operand(formula, before)} U<{formula(action)}> {operand(formula, after)}"
        return None

    def operand(formula: Formula, term: Term) -> str:
        return f"({formula(term)})" if is_call(term, "until", 2) else formula(term, ATOM)

    if not any(part.name in ("creates", "cancels", "until", "O") and part.children for part in constants(form)):
        form = conjoin(map(_as_action_law, norms(form)))
    return Formula("an action law", special)(form)


def _as_action_law(norm: Norm) -> Term:
    """A duty is the obligation that the act eventually happens, which the act of its condition creates."""
    if norm.period or len(norm.conditions) > 1:
        raise NotConvertible("an action law has no place for a deadline, or for more than one condition")
    true = Constant("T")
    content: Term = Constant("until", (Constant("a", (true,)), Constant("b", (norm.act, true))))
    law = Constant("O", (Constant("not", (content,)) if norm.force in ("ban", "permission") else content,))
    if norm.force in ("permission", "exemption"):
        law = Constant("not", (law,))
    return Constant("creates", (Constant("action", (event(norm.conditions[0]),)), law)) if norm.conditions else law
