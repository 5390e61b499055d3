"""What a finding rests on that the log does not settle. With any such doubt it needs a person's judgement."""

import re

from nvcore.logic.calculus.notation import is_call, show
from nvcore.logic.calculus.terms import Term, opaque_parts
from nvcore.logic.compliance.provisions import Provision
from nvcore.logic.compliance.timeline import Timeline
from nvcore.logic.norms.reading import layers

_WIDENS = re.compile(
    r"\{(.*(であっても|場合でも|ときでも|においても|といえども|かかわらず|を問わず)|一切|いかなる.*も|[^、]*の後も"
    r"|(even (if|when|where|though)|notwithstanding|regardless of|despite) .*|at (any|all) times?)\}",
    re.IGNORECASE,
)
_MANNER = re.compile(
    r"\{?(.*(書面|文書|メール|現金|振込|方法|様式|書)(により|によって|で|にて|をもって)?|.*に従(い|って)|無償で|誠実に|適[切正]に"
    r"|in (writing|full|cash|good faith)|(by|via) (e-?mail|mail|post|courier|\w+ transfer)"
    r"|at (its|their|your|our) own \w+|in accordance with [^,]*)\}?"
)
_LENGTH = r"[\d一二三四五六七八九十]+ ?([日週年]|[かカヵヶケ箇]?月|時間)|\b(hour|day|week|month|quarter|year)s?\b"
_TIMES = re.compile(
    rf"{_LENGTH}|毎|期限|期日|納期|まで|[前後時中内際]に?\}}|末日|あらかじめ|予め|都度|定期|同時"
    r"|\b(daily|weekly|monthly|quarterly|annually|yearly|before|prior|advance|after|following|until|during|upon|date"
    r"|deadline|due|timely|on time|soon|end of|\d{4})\b",
    re.IGNORECASE,
)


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
    ways = [f"if it was done {'by ' * (name == 'by')}{words}" for name, words in untold if not _WIDENS.fullmatch(words)]
    period = provision.norm.period
    return ways + ([f"if it fell {period.unit}"] if period and period.is_worded else [])


def timing(provision: Provision) -> list[str]:
    """The words about time that no calendar follows."""
    words = [each for each in provision.words if _TIMES.search(each) and not _WIDENS.fullmatch(each)]
    names = [part.name for part in opaque_parts(layers(provision.norm.act)[0]) if re.search(_LENGTH, part.name)]
    return [f"depending on {each}" for each in (*words, *names) if each != provision.deadline_words]


def limits(provision: Provision) -> list[str]:
    """Any words about a duty may excuse it, unless they are known to say only how it is done."""
    others = [each for each in provision.words if each != provision.deadline_words and not _WIDENS.fullmatch(each)]
    return [f"depending on {each}" for each in others if not _MANNER.fullmatch(each.lower())]
