"""The log: what happened, on which day, and perhaps at what time."""

import contextlib
import functools
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timezone
from pathlib import Path
from typing import NamedTuple

from nvcore.errors import InputError
from nvcore.logic.calculus.notation import is_call
from nvcore.logic.calculus.terms import Constant, Term, is_opaque
from nvcore.logic.grammar.lexicon import fold
from nvcore.logic.norms.reading import NotConvertible, event
from nvcore.logic.storage.tables import Row, in_columns, parse_rows, read_rows

_DATE = re.compile(
    r"(\d{4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,2}) ?日?"
    r"(?:(?:t| +|(?<=日))(?P<hour>\d{1,2})[:時](?P<rest>\d\d[\d:.+z -]*?)分? ?(?P<half>am|pm)?)?"
)


class Moment(NamedTuple):
    """The first and the last instant at which something may have happened. A date alone is its whole day."""

    earliest: datetime
    latest: datetime

    @classmethod
    def of(cls, day: date, at: time | None = None) -> "Moment":
        return cls(datetime.combine(day, at or time.min), datetime.combine(day, at or time.max))

    @property
    def day(self) -> date:
        return self.latest.date()

    def __str__(self) -> str:
        is_instant = self.earliest == self.latest and self.latest.time() != time.max
        return self.latest.isoformat(" ", "minutes") if is_instant else str(self.day)


@dataclass(frozen=True, eq=False)
class Event:
    day: date
    act: Term
    line: int = 0
    at: time | None = None

    @functools.cached_property
    def moment(self) -> Moment:
        return Moment.of(self.day, self.at)


def parse_date(text: str) -> date:
    return _parse(text)[0]


def _parse(text: str) -> tuple[date, time | None]:
    if match := _DATE.fullmatch(fold(text).strip()):
        with contextlib.suppress(ValueError):
            day = date(*map(int, match.group(1, 2, 3)))
            if not match["hour"]:
                return day, None
            hour = int(match["hour"]) % 12 + 12 * (match["half"] == "pm") if match["half"] else int(match["hour"])
            if hour == 24 and not match["rest"].strip("0:"):
                return day, time(23, 59, 59)
            return day, time.fromisoformat(f"{hour:02}:{match['rest'].replace(' ', '').upper()}")
    raise InputError(f"{text!r} is not a date with the year first, such as 2026-04-30 or 2026-04-30 14:00")


def is_words(term: Term) -> bool:
    return type(term) is Constant and is_opaque(term.name)


def read_events(path: Path | str, encoding: str = "utf-8") -> list[Event]:
    """Times with an offset are moved to the first offset in the file."""
    zones: list[timezone] = []

    def parse(row: Row) -> Event:
        row.require("a date", "an event")
        try:
            day, at = _parse(row.cells[0])
        except InputError as error:
            raise row.fault(str(error)) from None
        if at and (offset := at.utcoffset()) is not None:
            zones.append(timezone(offset))
            local = datetime.combine(day, at).astimezone(zones[0])
            day, at = local.date(), local.time()
        act = row.term(1)
        try:
            is_ruling = is_call(act, "not", 1) and is_words(act.children[0])
            return Event(day, act if is_ruling else event(act), row.line, at)
        except NotConvertible as error:
            raise row.fault(str(error), 1) from None

    return parse_rows(in_columns(read_rows(path, encoding), "date", "event"), parse)
