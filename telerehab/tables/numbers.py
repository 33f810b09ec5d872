"""Numbers with a decimal point or comma, and with or without thousands separators."""

import math
import re
from collections.abc import Iterable

from telerehab.tables.cells import StoredNumber, is_blank
from telerehab.tables.errors import TableError, quoted

GAPS = " '\u2019\u00a0\u2009\u202f"  # between thousands, whatever the decimal mark


def _spelling(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{other}{GAPS}]\d{{3}})+|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}}"
    digits = rf"(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+"
    return re.compile(rf"[-+\u2212]?(?:{digits})(?:[eE][-+]?\d+)?[{GAPS}]?%?", re.ASCII)


SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}
TO_PLAIN = {
    mark: str.maketrans({**dict.fromkeys(f".,%{GAPS}"), mark: ".", "\u2212": "-"}) for mark in SPELLINGS
}


class Numbers:
    """One column's numbers. Let it `see` them all before it reads any: 0,8 settles what 1,234 means."""

    def __init__(self, column: str, usual_mark: str | None, *, whole: bool = False) -> None:
        self.column, self.usual_mark, self.whole = column, usual_mark, whole
        self.marks: set[str] = set()

    def see(self, text: str) -> None:
        if not text.isdecimal() and len(readings := self._possible(text)) == 1:
            self.marks.update(readings)

    def read(self, text: str, row: int) -> float | None:
        """None for a blank. 45% is 45."""
        if is_blank(text):
            return None
        readings = self._possible(text)
        if len(set(readings.values())) > 1:
            # The file's habit is too weak a sign to turn a count of 12.000 into 12.
            marks = self.marks or set(
                "" if self.whole and (self.usual_mark or "") in text else self.usual_mark or ""
            )
            settled = {mark: number for mark, number in readings.items() if mark in marks}
            if len(settled) != 1:
                small, large = sorted(readings.values(), key=abs)
                cause = f"{quoted(text)} could be {small:g} or {large:g}."
                advice = "Write it without a thousands separator, or with a fourth decimal."
                raise TableError(f"{cause} {advice}", row=row, column=self.column)
            readings = settled
        if not readings or not math.isfinite(number := readings.popitem()[1]):
            raise TableError(f"{quoted(text)} is not a number.", row=row, column=self.column)
        return number

    def _possible(self, text: str) -> dict[str, float]:
        readings = _readings(text)
        whole = {mark: number for mark, number in readings.items() if not number % 1}
        return whole if self.whole and whole else readings


def is_number(text: str) -> bool:
    return any(spelling.fullmatch(text) for spelling in SPELLINGS.values())


def meanings(text: str) -> set[float]:
    return set(_readings(text).values())


def usual_mark(cells: Iterable[str], separator: str | None) -> str | None:
    """A file's decimal mark, for columns that do not show their own. A workbook has no separator."""
    readings = [_readings(cell) for cell in cells if not isinstance(cell, StoredNumber)]
    if shown := {mark for each in readings if len(each) == 1 for mark in each}:
        return shown.pop() if len(shown) == 1 else None
    if separator == ",":
        return "."
    # A semicolon speaks for a decimal comma, but is too weak a sign to turn 1.234 into thousands.
    if separator == ";" and any(abs(each[","]) < abs(each["."]) for each in readings if each):
        return ","
    return None


def _readings(text: str) -> dict[str, float]:
    """What the text means under each decimal mark that it allows."""
    marks = "." if isinstance(text, StoredNumber) and "." in text else ".,"
    return {mark: float(text.translate(TO_PLAIN[mark])) for mark in marks if SPELLINGS[mark].fullmatch(text)}
