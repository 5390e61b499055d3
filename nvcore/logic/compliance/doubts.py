"""What a finding rests on that the log does not settle. With any such doubt it needs a person's judgement."""

from nvcore.logic.calculus.notation import is_call, show
from nvcore.logic.calculus.terms import Term, constants
from nvcore.logic.chunking.vocabulary import PHRASES
from nvcore.logic.compliance.provisions import Provision
from nvcore.logic.compliance.timeline import Timeline
from nvcore.logic.norms.reading import alternatives, layers


def conditions(provision: Provision, timeline: Timeline) -> list[str]:
    doubts = timeline.triggers[provision].doubts
    return [f"unless {show(term.children[0])}" if is_call(term, "not", 1) else f"if {show(term)}" for term in doubts]


def manner(provision: Provision, act: Term) -> list[str]:
    """What the norm says about the act, and the log does not. "Even if" takes nothing from a norm."""
    told = {(wrapper.name, wrapper.children[1:]) for wrapper in layers(act)[1]}
    untold = [
        (w.name, show(w.children[1]))
        for w in provision.qualifiers
        if w.children[1:] and (w.name, w.children[1:]) not in told
    ]
    ways = [
        f"if it was done {'by ' * (name == 'by')}{words}"
        for name, words in untold
        if not PHRASES["widens"].fullmatch(words)
    ]
    period = provision.norm.period
    return ways + ([f"if it fell {period.unit}"] if period and period.is_worded else [])


def timing(provision: Provision) -> list[str]:
    """The words about time that no calendar follows."""
    words = [
        each for each in provision.words if PHRASES["about_time"].search(each) and not PHRASES["widens"].fullmatch(each)
    ]
    is_timed = provision.norm.period or provision.deadline or provision.norm.force != "duty"
    names = [part.name for role in layers(provision.norm.act)[0].children[1:] for part in constants(role)]
    names = [name for name in names if PHRASES["length" if is_timed else "timed_name"].search(name)]
    words += [due[0] for due in PHRASES["due_at_once"].finditer(provision.clause.text) if not is_timed]
    return [f"depending on {each}" for each in (*words, *names) if each != provision.deadline_words]


def limits(provision: Provision) -> list[str]:
    """Any words about an act may excuse it or set it a time, unless they are known to say only how it is done."""
    others = [each for each in provision.words if each != provision.deadline_words and not _is_harmless(each)]
    return [f"depending on {each}" for each in others] + timing(provision)


def occasion(provision: Provision) -> list[str]:
    """A period that no condition opens runs from the start, but not for 事故を起こした者 or for "any defect"."""
    norm = provision.norm
    names = [
        name.name for act in alternatives(norm.act) for role in layers(act)[0].children for name in constants(role)
    ]
    is_special = any(map(PHRASES["described"].search, names)) or " any " in provision.clause.text
    is_adrift = provision.period and set(norm.conditions) <= norm.exceptions
    return ["if its period ran from the start"] if is_adrift and is_special else []


def terms(provision: Provision) -> list[str]:
    """A permission may also rest on its grounds, as in 承諾により."""
    grounds = [show(wrapper.children[1]) for wrapper in provision.qualifiers if wrapper.name == "by"]
    return limits(provision) + [f"if it was done by {each}" for each in grounds if not _is_harmless(each)]


def _is_harmless(words: str) -> bool:
    return bool(PHRASES["widens"].fullmatch(words) or PHRASES["manner"].fullmatch(words.lower()))
