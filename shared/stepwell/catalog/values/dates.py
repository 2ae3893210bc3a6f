"""A cell as a day. A time after it is passed over."""

import re
from contextlib import suppress
from datetime import date, timedelta
from typing import Literal

Order = Literal["day_first", "month_first"]

_TIME = r"(?:[T ,]+\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[AP]M)? ?(?:Z|UTC|[-+]\d\d:?\d\d)?)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/.年](\d{{1,2}})[-/.月](\d{{1,2}})日?{_TIME}", re.I)
_YEAR_LAST = re.compile(rf"(\d{{1,2}})([-/.])(\d{{1,2}})\2(\d{{4}}|\d\d){_TIME}", re.I)
_DAY, _MONTH = r"(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?", r"(?P<month>[a-z]{3,9})\.?"
_NAMED = [
    re.compile(rf"(?:[a-z]{{3,9}}, )?{start},?[ -](?P<year>\d{{4}}|\d\d){_TIME}", re.I)
    for start in (f"{_DAY}[ -]{_MONTH}", f"{_MONTH} {_DAY}")
]
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_SERIAL, _SERIAL_ZERO = re.compile(r"[2-5][0-9]{4}"), date(1899, 12, 30)
_LAST_SHORT_YEAR = 68
"""As in POSIX, 68 is 2068 and 69 is 1969."""


def read_date(cell: str, order: Order | None) -> date | None:
    """`order` says how to read `01/02/2024`. With none, only a date with one reading is read."""
    if found := _YEAR_FIRST.fullmatch(cell):
        return _day(found[1], int(found[2]), found[3])
    if readings := readings_of(cell):
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        return readings[order] if order else None
    for pattern in _NAMED:
        if found := pattern.fullmatch(cell):
            months = (n for n, m in enumerate(_MONTHS, 1) if m.startswith(found["month"].lower()))
            return _day(found["year"], next(months, 0), found["day"])
    return None


def read_serial(cell: str) -> date | None:
    """A spreadsheet's count of days, which shows when a date has lost its format."""
    return _SERIAL_ZERO + timedelta(int(cell)) if _SERIAL.fullmatch(cell) else None


def readings_of(cell: str) -> dict[Order, date]:
    """The days that a date with its year last can mean. Nobody puts the month first with dots."""
    if (found := _YEAR_LAST.fullmatch(cell)) is None:
        return {}
    first, separator, second, year = found.groups()
    if separator == "." and len(year) == 2 and len(first + second) < 4:
        return {}  # A version, such as 1.2.10.
    days: dict[Order, date | None] = {
        "day_first": _day(year, int(second), first),
        "month_first": None if separator == "." else _day(year, int(first), second),
    }
    return {order: day for order, day in days.items() if day}


def _day(year: str, month: int, day: str) -> date | None:
    century = 0 if len(year) == 4 else 2000 if int(year) <= _LAST_SHORT_YEAR else 1900
    with suppress(ValueError):
        return date(century + int(year), month, int(day))
    return None
