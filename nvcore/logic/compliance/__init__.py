"""Checks a contract against a log of events."""

from nvcore.logic.compliance.checker import Finding, check, opens_with_duty, unmentioned, why_uncheckable
from nvcore.logic.compliance.events import Event, parse_date, read_events
from nvcore.logic.compliance.periods import read_holidays
from nvcore.logic.compliance.provisions import Clause

__all__ = [
    "Clause",
    "Event",
    "Finding",
    "check",
    "opens_with_duty",
    "parse_date",
    "read_events",
    "read_holidays",
    "unmentioned",
    "why_uncheckable",
]
