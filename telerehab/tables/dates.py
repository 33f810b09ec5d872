"""Dates and times. Whether the day or the month comes first is never guessed."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import Literal

from telerehab.tables.cells import is_blank
from telerehab.tables.errors import TableError, quoted

Order = Literal["day-first", "month-first"]
ORDERS: tuple[Order, ...] = ("day-first", "month-first")

NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:length]: month for month, name in enumerate(NAMES.split(), 1) for length in (3, 4, 9)}
PART = r"(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?"
SPELLING = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{PART}[-/., ]{{1,2}}{PART}[-/., ]{{1,2}}(\d{{1,4}})"
    r"(?:(?:t|,? )(\d\d?)(:\d\d(?::\d\d(?:[.,]\d+)?)?) ?([ap]m)? ?(z|utc|[-+]\d\d(?::?\d\d)?)?)?",
    re.ASCII,
)


class Dates:
    """One column's dates. Unless the order is given, let it `see` them all before it reads any."""

    def __init__(self, column: str, order: Order | None = None) -> None:
        self.column, self.order = column, order
        self.shown: set[Order] = set()

    def see(self, text: str) -> None:
        if len(readings := _readings(text)) == 1:
            self.shown.update(readings)

    def read(self, text: str, row: int) -> datetime | None:
        """None for a blank, and midnight for a bare date. It has a time zone only if the text has."""
        if is_blank(text):
            return None
        readings = _readings(text)
        orders = {self.order} if self.order else self.shown or set(ORDERS)
        moments = {moment for order, moment in readings.items() if order in orders}
        if not readings and re.fullmatch(r"\d{5}([.,]\d+)?", text):
            cause = "is not a date. If it is a spreadsheet's count of days, format the column as dates."
        elif not moments:
            cause = f"is not a {self.order} date." if readings else "is not a date."
        elif len(self.shown) > 1 and not self.order and len(readings) == 1:
            cause = "is in a column that has both day-first and month-first dates."
        elif len(moments) > 1:
            cause = "could be day-first or month-first. Say which, or write dates as 2027-03-26."
        else:
            return moments.pop()
        raise TableError(f"{quoted(text)} {cause}", row=row, column=self.column)


def is_date(text: str) -> bool:
    return bool(_readings(text))


def _readings(text: str) -> dict[Order, datetime]:
    """What the text means in each order that it allows."""
    if text[4:5] == "-" == text[7:8] or (len(text) == 8 and text.startswith(("19", "20"))):
        with suppress(ValueError):
            return dict.fromkeys(ORDERS, datetime.fromisoformat(text))
    readings = {}
    if found := SPELLING.fullmatch(" ".join(text.lower().split())):
        for order in ORDERS:
            with suppress(ValueError):
                readings[order] = datetime.combine(_day(found, order), _time(found))
    return readings


def _day(found: re.Match[str], order: Order) -> date:
    first, second, last = found.group(1, 2, 3)
    if first.isdigit() and len(first) == 4:
        year, month, day = first, second, last
    elif first in MONTHS or (order == "month-first" and second not in MONTHS):
        month, day, year = first, second, last
    else:
        day, month, year = first, second, last
    return date(_year(year), MONTHS.get(month) or int(month), int(day))


def _year(digits: str) -> int:
    """Two digits mean the latest such year up to the next one, since records look back."""
    if len(digits) == 2:
        latest = datetime.now(UTC).year + 1
        return latest - (latest - int(digits)) % 100
    if len(digits) != 4:
        raise ValueError(digits)
    return int(digits)


def _time(found: re.Match[str]) -> time:
    hours, rest, half, zone = found.group(4, 5, 6, 7)
    if not hours:
        return time()
    hour = int(hours)
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "pm" else 0)
    return time.fromisoformat(f"{hour:02}{rest}{'Z' if zone in ('z', 'utc') else zone or ''}")
