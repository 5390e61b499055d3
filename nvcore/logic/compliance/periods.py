"""When a period ends."""

import calendar
from collections.abc import Container
from datetime import date, datetime, time, timedelta
from pathlib import Path

from nvcore.errors import InputError
from nvcore.logic.compliance.events import Moment, parse_date
from nvcore.logic.norms.reading import Period
from nvcore.logic.storage.tables import read_rows

_DAY = timedelta(1)
_NEVER = Moment(datetime.max - 2 * _DAY, datetime.max - 2 * _DAY)


def end_of(period: Period, since: Moment, holidays: Container[date] = ()) -> Moment:
    """Hours run from the instant. Any other period starts the next day, and ends with its last day."""
    try:
        if period.unit == "hours":
            return min(Moment(*(instant + timedelta(hours=period.amount) for instant in since)), _NEVER)
        return min(Moment.of(_last_day(period, since.day, holidays), time.max), _NEVER)
    except (OverflowError, ValueError):  # past the year 9999
        return _NEVER


def start_of(period: Period, end: date, holidays: Container[date] = ()) -> date:
    """The last day that leaves the whole period before `end`."""
    try:
        return _last_day(Period(-period.amount, period.unit), end, holidays)
    except (OverflowError, ValueError):
        return date.min


def _last_day(period: Period, day: date, holidays: Container[date]) -> date:
    if period.unit in ("days", "weeks"):
        return day + timedelta(**{period.unit: period.amount})
    if period.unit == "business_days":
        step = _DAY if period.amount > 0 else -_DAY
        for _ in range(abs(period.amount)):
            day += step
            while day.weekday() >= calendar.SATURDAY or day in holidays:
                day += step
        return day
    year, month = divmod(day.year * 12 + day.month - 1 + period.amount * (12 if period.unit == "years" else 1), 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def read_holidays(source: str, encoding: str = "utf-8") -> Container[date]:
    """A table whose first column has dates, or the public holidays of a country or region: JP, US-CA."""
    if Path(source).is_file():
        rows = [row for row in read_rows(source, encoding) if row.cells[0][0].isdigit()]
        if not rows:
            raise InputError(f"{source} has no dates in its first column")
        days = set()
        for row in rows:
            try:
                days.add(parse_date(row.cells[0]))
            except InputError as error:
                raise row.fault(str(error)) from None
        return days
    import holidays

    country, _, region = source.upper().partition("-")
    try:
        return holidays.country_holidays(country, subdiv=region or None)
    except NotImplementedError:
        raise InputError(f"{source!r} is neither a file of dates nor a country code such as JP or US-CA") from None
