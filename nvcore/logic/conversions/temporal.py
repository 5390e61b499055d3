"""Forms as temporal obligations, in which the last argument of an event is its time."""

from nvcore.logic.calculus.notation import is_call, is_comparison, show
from nvcore.logic.calculus.terms import Conjunction, Constant, Term, conjuncts, constants, is_opaque
from nvcore.logic.conversions.formula import ATOM, CONJUNCTION, Formula, quantified, variables
from nvcore.logic.norms.reading import NotConvertible, alternatives, implication, is_normative, is_time


def to_temporal(form: Term) -> str:
    """For every time of a condition, some time of the duty is required. A form without times is given them."""
    if not is_normative(form):
        raise NotConvertible("the form has neither obl(...) nor perm(...)")
    if not any(map(is_time, constants(form))):
        return _Timer().statement(form, "")
    formula = Formula("the language of temporal obligations")
    condition, duty = implication(form) or (None, form)
    parts = conjuncts(condition) if condition else ()
    events, order = [p for p in parts if not is_comparison(p)], [p for p in parts if is_comparison(p)]
    given = variables(events)
    required = [name for name in variables([*order, duty]) if name not in given and is_time(Constant(name))]
    text = quantified("∃", required, " ∧ ".join(formula(part, CONJUNCTION) for part in (*order, duty)))
    if events:
        text = " ∧ ".join(formula(part, ATOM) for part in events) + f" → {text}"
    return quantified("∀", [name for name in variables([form]) if name not in required], text)


class _Timer:
    """Gives each event of an untimed clause a last argument. T0 is when the contract starts."""

    def __init__(self) -> None:
        self._count = 0
        self._formula = Formula("the language of temporal obligations")

    def statement(self, form: Term, since: str) -> str:
        if type(form) is Conjunction:
            return " ∧ ".join(self.statement(part, since) for part in form.children)
        if sides := implication(form):
            time = self._time()
            condition = self._condition(sides[0], time)
            order = f" ∧ ({time} ≥ {since})" if since else ""
            return f"∀{time}({condition}{order} → {self.statement(sides[1], time)})"
        if not (type(form) is Constant and form.name in ("obl", "perm") and len(form.children) == 1):
            raise NotConvertible(f"{show(form)} is neither obl(...) nor perm(...)")
        return " ∧ ".join(self._norm(form.name, content, since or "T0") for content in conjuncts(form.children[0]))

    def _norm(self, modality: str, content: Term, since: str) -> str:
        negated = is_call(content, "not", 1)
        time = self._time()
        events = [self._event(act, time, since) for act in alternatives(content.children[0] if negated else content)]
        if any(limits != events[0][1] for _, limits in events):
            raise NotConvertible("the acts that it joins by or have different deadlines")
        window = " ∧ ".join([f"({time} > {since})", *events[0][1]])
        if modality == "obl" and not negated:
            return f"∃{time}({window} ∧ obl({' ∨ '.join(act for act, _ in events)}))"
        each = " ∧ ".join(f"{modality}({'¬' * negated}{act})" for act, _ in events)
        return f"∀{time}({window} → {each})"

    def _time(self) -> str:
        self._count += 1
        return f"T{self._count}"

    def _event(self, term: Term, time: str, since: str) -> tuple[str, list[str]]:
        if is_call(term, "within", 2):
            act, limits = self._event(term.children[0], time, since)
            length = term.children[1]
            elapsed = time if type(length) is Constant and is_opaque(length.name) else f"{time} − {since}"
            return act, [*limits, f"({elapsed} ≤ {self._formula(length)})"]
        if type(term) is not Constant or implication(term) or term.name in ("not", "or", "obl", "perm"):
            raise NotConvertible(f"{show(term)} is not a single event")
        return self._formula(Constant(term.name, (*term.children, Constant(time)))), []

    def _condition(self, term: Term, time: str, *, by_then: bool = False) -> str:
        """That the condition comes true at `time`, or with `by_then` that it has by that time."""
        if type(term) is Conjunction:
            return " ∧ ".join(self._condition(part, time, by_then=True) for part in term.children)
        if is_call(term, "or", 2):
            return "(" + " ∨ ".join(self._condition(part, time, by_then=by_then) for part in term.children) + ")"
        negated = is_call(term, "not", 1)
        if not (negated or by_then):
            act, limits = self._event(term, time, "T0")
            return " ∧ ".join([act, *limits])
        earlier = self._time()
        inner = term.children[0] if negated else term
        act, limits = self._event(inner, earlier, "T0")
        text = f"∃{earlier}({' ∧ '.join([f'({earlier} ≤ {time})', act, *limits])})"
        if negated and is_call(inner, "within", 2):  # an omission is complete only once its period has run out
            return f"({time} − T0 > {self._formula(inner.children[1])}) ∧ ¬{text}"
        return "¬" * negated + text
