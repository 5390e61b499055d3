"""Forms as rules in the temporal object logic of REALM."""

import re
from collections.abc import Mapping
from pathlib import Path

from nvcore.logic.calculus.notation import is_call, show
from nvcore.logic.calculus.terms import Constant, Term, conjoin, constants, is_opaque
from nvcore.logic.conversions.formula import DISJUNCTION, Formula
from nvcore.logic.norms.reading import NotConvertible, event, implication, is_normative, is_time, layers, norms
from nvcore.logic.parsing.words import NUMBER_WORDS
from nvcore.logic.storage.tables import Row, in_columns, parse_rows, read_rows

_SHAPE = "REALM needs one duty on one condition, each with a subject and an object"
_DURATION = re.compile(r"(.+?)_(business_day|second|minute|hour|day|week|month|year)s?")


def _as_realm_rule(form: Term) -> Term:
    """REALM says that one act must follow another, perhaps within a period."""
    norm, *others = norms(form)
    if others or norm.force != "duty" or len(norm.conditions) != 1:
        raise NotConvertible(_SHAPE)
    first, second = Constant("T1"), Constant("T2")
    trigger, response = _as_action(norm.conditions[0], first), _as_action(norm.act, second)
    if norm.period and norm.period.is_worded:
        response.append(Constant("within", (second, Constant(norm.period.unit))))
    elif norm.period:
        length = Constant(f"{norm.period.amount}_{norm.period.unit}")
        response.append(Constant("equals", (Constant("difference", (second, first)), length)))
    return Constant("implies", (Constant("g", (conjoin(trigger),)), Constant("f", (conjoin(response),))))


def _as_action(act: Term, time: Term) -> list[Term]:
    """The action, and whatever else is said of it. Words that were not analysed are something that occurs."""
    core, wrappers = layers(event(act))
    if type(core) is Constant and is_opaque(core.name):
        core = Constant("occur", (Constant("unnamed"), core))
    if type(core) is not Constant or len(core.children) not in (2, 3):
        raise NotConvertible(_SHAPE)
    subject, thing, *recipient = core.children
    said = [Constant("to", (time, each)) for each in recipient]
    said += [Constant(wrapper.name, (time, *wrapper.children[1:])) for wrapper in wrappers]
    return [Constant("do", (subject, Constant(core.name), thing, time)), *said]


def to_realm(form: Term, names: Mapping[str, str] | None = None) -> str:
    """`names` gives a verb its predicate, which is otherwise DoOnF, and any other constant its dotted path."""
    table = names or {}
    trigger, response = implication(_as_realm_rule(form) if is_normative(form) else form) or (form, form)
    if not (is_call(trigger, "g", 1) and is_call(response, "f", 1)):
        raise NotConvertible("a REALM rule has the form implies(g(...),f(...))")
    times: dict[Term, str] = {}

    def clock(side: Term) -> str:
        actions = [part for part in constants(side) if is_call(part, "do", 4) and is_time(part.children[3])]
        if not actions:
            raise NotConvertible(f"{show(side)} has no do(subject,verb,object,time)")
        for action in actions:
            if (time := action.children[3]) not in times:
                name = "t_" + show(action.children[1])
                times[time] = name + "'" * sum(other.rstrip("'") == name for other in times.values())
        return times[actions[0].children[3]]

    def special(formula: Formula, term: Term) -> str | None:
        if is_call(term, "do", 4):
            subject, verb, thing, _ = term.children
            return f"{table.get(show(verb), 'DoOnF')}({formula(subject)},{show(verb)},{formula(thing)})"
        if is_call(term, "equals", 2) and is_call(term.children[0], "difference", 2):
            later, earlier = map(formula, term.children[0].children)
            return f"{later} − {earlier} ≤ {_duration(term.children[1])}"
        if type(term) is Constant and not term.children:
            return times.get(term) or table.get(term.name)
        return None

    always, eventually = clock(trigger), clock(response)
    formula = Formula("REALM", special)
    return f"□{always}({formula(trigger.children[0], DISJUNCTION)} → ◇{eventually}({formula(response.children[0])}))"


def _duration(term: Term) -> str:
    """`two_days` and `days(2)` are both `2[day]`."""
    if type(term) is Constant and len(term.children) < 2:
        name = f"{show(term.children[0])}_{term.name}" if term.children else term.name
        if match := _DURATION.fullmatch(name):
            amount = str(NUMBER_WORDS.get(match[1].replace("_", "-"), match[1]))
            if amount.isdecimal():
                return f"{amount}[{match[2]}]"
    raise NotConvertible(f"{show(term)} is not a duration such as two_days or days(2)")


def read_realm_names(path: Path | str, encoding: str = "utf-8") -> dict[str, str]:
    def parse(row: Row) -> tuple[str, str]:
        row.require("a constant", "its name in REALM")
        return row.cells[0], row.cells[1]

    return dict(parse_rows(in_columns(read_rows(path, encoding), "constant", "name"), parse))
