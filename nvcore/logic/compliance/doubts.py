"""What a finding rests on that the log does not settle. With any such doubt it needs a person's judgement."""

import re

from nvcore.logic.calculus.notation import is_call, show
from nvcore.logic.calculus.terms import Term, opaque_parts
from nvcore.logic.chunking.vocabulary import PHRASES
from nvcore.logic.compliance.provisions import Provision
from nvcore.logic.compliance.timeline import Timeline
from nvcore.logic.norms.reading import layers

_LENGTH = r"[\d一二三四五六七八九十]+ ?([日週年]|[かカヵヶケ箇]?月|時間)|\b(hour|day|week|month|quarter|year)s?\b"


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
    names = [part.name for part in opaque_parts(layers(provision.norm.act)[0]) if re.search(_LENGTH, part.name)]
    return [f"depending on {each}" for each in (*words, *names) if each != provision.deadline_words]


def limits(provision: Provision) -> list[str]:
    """Any words about a duty may excuse it, unless they are known to say only how it is done."""
    others = [
        each for each in provision.words if each != provision.deadline_words and not PHRASES["widens"].fullmatch(each)
    ]
    return [f"depending on {each}" for each in others if not PHRASES["manner"].fullmatch(each.lower())]
