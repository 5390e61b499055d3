"""Forms as laws of the temporal deontic action language of Giordano et al."""

from nvcore.logic.calculus.notation import is_call
from nvcore.logic.calculus.terms import Constant, Term, conjoin, constants, is_opaque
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
    if norm.period:
        raise NotConvertible("an action law has no place for a deadline")
    true = Constant("T")
    content: Term = Constant("until", (Constant("a", (true,)), Constant("b", (norm.act, true))))
    law = Constant("O", (Constant("not", (content,)) if norm.force in ("ban", "permission") else content,))
    if norm.force in ("permission", "exemption"):
        law = Constant("not", (law,))
    states = [term for term in norm.conditions if _is_state(term)]
    actions = [event(term) for term in norm.conditions if term not in states]
    if len(actions) > 1:
        raise NotConvertible("an action law has no place for more than one action as its condition")
    law = Constant("creates", (Constant("action", actions), law)) if actions else law
    return Constant("implies", (conjoin(states), law)) if states else law


def _is_state(condition: Term) -> bool:
    """What is not an action is a precondition of the law."""
    return is_call(condition, "not", 1) or (type(condition) is Constant and is_opaque(condition.name))
