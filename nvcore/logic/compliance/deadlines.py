"""Deadlines that a form keeps as words, and that a calendar can still follow."""

import calendar
import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from nvcore.logic.grammar.lexicon import fold
from nvcore.logic.norms.reading import MAX_AMOUNT, Period
from nvcore.logic.parsing.words import Kind, analyses

LAST_DAY = 31
REIWA = 2018  # the year before its first

_MONTHS = "january february march april may june july august september october november december".split()
_UNITS = {
    "business_days": "営業日|(business|working) days?",
    "days": "日間?|(calendar )?days?",
    "weeks": "週間?|weeks?",
    "months": "[かカヵヶケ箇]?月|months?",
    "years": "年|years?",
}
_ORDINALS = {"first": "1", "fifth": "5", "tenth": "10", "fifteenth": "15", "last": "31", "end": "31"}
_NUMERAL = re.compile(r"[一二三四五六七八九十百千〇]+|[a-z-]+")
_BY = r"(?:by|on or before|not? later than|on) "
_MONTH = f"(?P<month>{'|'.join(_MONTHS)})"
_DATES = [
    re.compile(pattern)
    for pattern in (
        r"(?P<era>令和)?(?P<year>\d+)年(?P<month>\d+)月(?P<day>\d+|末)日?(までに?|迄に?|に)",
        rf"{_BY}{_MONTH} (?P<day>\d+),? (?P<year>\d{{4}})",
        rf"{_BY}(?P<day>\d+) {_MONTH},? (?P<year>\d{{4}})",
        rf"{_BY}(?P<year>\d{{4}})-(?P<month>\d+)-(?P<day>\d+)",
    )
]
_MONTHLY = re.compile(
    r"(?P<which>毎月|翌月)の?((?P<day>\d+|末)日?(までに?|迄に?|に))?"
    rf"|({_BY}the (?P<nth>\d+)( day)? of )?((each|every) (calendar )?month|the (?P<next>following|next) month)|monthly"
)
_LENGTH = rf"(?P<amount>\d+) ?(?P<unit>{'|'.join(_UNITS.values())})"
_ADVANCE = [
    re.compile(pattern)
    for pattern in (
        rf"(少なくとも|遅くとも)?(?P<event>.*?)の?(少なくとも|遅くとも)?({_LENGTH}(以上)?)?前(までに?|には?)",
        rf"((at least|not? (less|fewer|later) than) )?({_LENGTH}'? )?"
        r"((before|prior to) (?P<event>.+)|in advance|(prior|advance) (written )?notice)",
    )
]


@dataclass(frozen=True)
class OnDate:
    day: date

    def last_day(self, _since: date) -> date:
        return self.day


@dataclass(frozen=True)
class InMonth:
    """A day of every month, or of the month after the duty arises. Without a day, any day of the month will do."""

    day: int | None
    repeats: bool

    def last_day(self, since: date) -> date:
        this, following = (self._in(since.year * 12 + since.month - 1 + ahead) for ahead in (0, 1))
        return this if self.repeats and this >= since else following

    def _in(self, months: int) -> date:
        year, month = divmod(months, 12)
        if year > date.max.year:
            return date.max - timedelta(2)
        return date(year, month + 1, min(self.day or LAST_DAY, calendar.monthrange(year, month + 1)[1]))

    def renewals(self, start: date, today: date) -> Iterator[date]:
        """The duty arises anew on the day after it was last due."""
        while self.repeats and start <= today:
            yield start
            if (due := self.last_day(start)) >= today or due < start:
                return
            start = due + timedelta(1)


@dataclass(frozen=True)
class InAdvance:
    period: Period
    event: str  # the words for what it counts back from; without any, that is the duty's condition


Deadline = OnDate | InMonth | InAdvance


def read_deadline(words: str) -> Deadline | None:
    """All the words have to be accounted for."""
    written = " ".join(re.sub(r"\(\d+\)", "", fold(words).strip("{}")).split())
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", _NUMERAL.sub(_in_digits, written))
    if match := next(filter(None, (pattern.fullmatch(text) for pattern in _DATES)), None):
        with contextlib.suppress(ValueError, OverflowError):
            year = int(match["year"]) + REIWA * text.startswith("令和")
            month = _MONTHS.index(match["month"]) + 1 if match["month"] in _MONTHS else int(match["month"])
            day = calendar.monthrange(year, month)[1] if match["day"] == "末" else int(match["day"])
            return OnDate(date(year, month, day)) if year > 1900 else None
    elif match := _MONTHLY.fullmatch(text):
        nth = int((match["day"] or match["nth"] or "0").replace("末", str(LAST_DAY))[:3])
        return InMonth(nth or None, repeats=match["which"] != "翌月" and not match["next"]) if nth <= LAST_DAY else None
    elif match := next(filter(None, (pattern.fullmatch(text) for pattern in _ADVANCE)), None):
        unit = next((name for name, pattern in _UNITS.items() if re.fullmatch(pattern, match["unit"] or "")), "days")
        amount, event = int((match["amount"] or "0")[:9]), match["event"] or ""
        return InAdvance(Period(amount, unit), event) if amount <= MAX_AMOUNT and not re.search(r"\d", event) else None
    return None


def _in_digits(match: re.Match[str]) -> str:
    if match[0] in _ORDINALS and "month" in match.string:
        return _ORDINALS[match[0]]
    word = analyses(match[0])[0]
    return word.lemma if word.kind is Kind.NUMBER else match[0]
