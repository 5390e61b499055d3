"""Duties that fall due before an event, such as notice of a dismissal."""

import re
from collections.abc import Iterator

from nvcore.logic.calculus.notation import is_call
from nvcore.logic.calculus.terms import Constant
from nvcore.logic.compliance.deadlines import InAdvance
from nvcore.logic.compliance.events import Event, is_words
from nvcore.logic.compliance.matching import plain, verb_and_roles
from nvcore.logic.compliance.provisions import Log, Provision

_NEAR_THE_END = 12  # characters; the main verb of a Japanese phrase comes last


def event_words(provision: Provision) -> str:
    """The words for the event: the deadline's own, or else those of the duty's only opaque condition."""
    if not isinstance(provision.deadline, InAdvance):
        return ""
    cases = [term for term in provision.norm.conditions if not is_call(term, "not", 1)]
    is_opaque_case = len(cases) == 1 and is_words(cases[0])
    return provision.deadline.event or (cases[0].name if is_opaque_case and type(cases[0]) is Constant else "")


def events_named(provision: Provision, log: Log) -> Iterator[tuple[Event, bool]]:
    """The events whose verb those words have, as "termination" has "terminate"; and whether each is surely meant."""
    words, bearer = plain(event_words(provision)), verb_and_roles(provision.norm.act)[1][:1]
    for event in log.events if words else ():
        verb, roles = verb_and_roles(event.act)
        if verb.isascii():
            is_named = bool(re.search(rf"\b{re.escape(verb[: max(len(verb) - 1, 4)])}", words))
        else:
            is_named = re.sub("[ぁ-ん]$", "", verb) in words[-_NEAR_THE_END:]
        if verb == words or (is_named and roles and event not in log.matches(provision.norm.act)):
            yield event, verb == words or bearer in (roles[:1], (Constant("unnamed"),))
