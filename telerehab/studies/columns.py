"""A file's columns, and what each turns out to hold."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from predictors.cohort import MOST_LEVELS, Value
from telerehab.studies import names
from telerehab.tables.cells import SUMMARY, is_blank
from telerehab.tables.dates import is_date
from telerehab.tables.errors import TableError, quoted
from telerehab.tables.numbers import Numbers, is_number
from telerehab.tables.reading import Row, Table

MOST_CELLS = 10_000_000  # a study holds its table in memory
FEWEST_TO_TELL = 10  # values, before being all different says anything
SERIAL_DAYS = 1000, 80_000  # the years 1902 to 2119, as a spreadsheet counts them


@dataclass
class Column:
    name: str
    cells: list[str]  # empty where nothing was measured
    row_numbers: list[int]
    decimal_mark: str | None

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(filter(None, self.cells))

    @cached_property
    def holds_numbers(self) -> bool:
        return self._mostly(is_number)

    @property
    def holds_dates(self) -> bool:
        if names.is_date(self.name) and self._mostly(_is_serial_day):
            return True
        return self._mostly(is_date) or self._mostly(re.compile(r"\d\d?:\d\d(:\d\d)?").fullmatch)

    @property
    def is_id(self) -> bool:
        if names.is_id(self.name):
            return True
        if len(self.counts) < max(FEWEST_TO_TELL, self.counts.total()) or self.holds_dates:
            return False
        if not all(cell.isdecimal() and len(cell) < 20 for cell in self.counts):
            return not self.holds_numbers and not any(" " in cell for cell in self.counts)
        numbers, lengths = list(map(int, self.counts)), set(map(len, self.counts))
        counts_rows = max(numbers) - min(numbers) < 1.25 * len(numbers)
        is_padded = any(cell.startswith("0") and cell != "0" for cell in self.counts)
        return counts_rows or is_padded or (len(lengths) == 1 and min(lengths) >= 7)

    @property
    def unfit_because(self) -> str | None:
        """Why it can never be a predictor."""
        if self.is_id:
            return "it is an identifier"
        if not self.counts:
            return "it is empty"
        if self.holds_dates:
            return "it holds dates or times"
        if not self.holds_numbers and self._is_free_text():
            return "it is free text, or has too many categories"
        return None

    def numbers(self) -> list[Value]:
        reader = Numbers(self.name, self.decimal_mark)
        for cell in self.counts:
            reader.see(cell)
        return list(map(reader.read, self.cells, self.row_numbers))

    def labels(self, known: Iterable[str] = ()) -> list[Value]:
        """Spellings that fold alike become the known one, or else the commonest."""
        spellings: dict[str, str] = {}
        for label in [*known, *(cell for cell, _ in self.counts.most_common())]:
            spellings.setdefault(folded(label), " ".join(label.split()))
        return [spellings[folded(cell)] if cell else None for cell in self.cells]

    def values(self) -> list[Value]:
        return self.numbers() if self.holds_numbers else self.labels()

    def _mostly(self, test: Callable[[str], object]) -> bool:
        return 2 * sum(count for cell, count in self.counts.items() if test(cell)) > self.counts.total()

    def _is_free_text(self) -> bool:
        """A category's commonest values cover most rows, and recur."""
        labels = Counter(map(folded, self.counts.elements()))
        recurring = sum(count for _, count in labels.most_common(MOST_LEVELS) if count > 1)
        return recurring < 0.7 * labels.total()


def columns_of(table: Table) -> dict[str, Column]:
    rows = []
    for row in table:
        rows.append(row)
        if len(rows) * len(table.columns) > MOST_CELLS:
            raise TableError(f"The table has more than a study's limit of {MOST_CELLS:,} cells.")
    if not rows:
        raise TableError("There are no rows under the header.")
    _refuse_summary(rows)
    numbers, cells = [row.number for row in rows], zip(*(row.cells for row in rows), strict=True)
    return {
        name: Column(name, list(texts) if names.is_id(name) else _blanked(texts), numbers, table.decimal_mark)
        for name, texts in zip(table.columns, cells, strict=True)
    }


def folded(label: str) -> str:
    return "".join(unicodedata.normalize("NFKC", label).split()).casefold().removesuffix(".")


def _is_serial_day(cell: str) -> bool:
    whole = re.split(r"[.,]", cell)[0]
    return whole.isdecimal() and SERIAL_DAYS[0] <= float(whole) <= SERIAL_DAYS[1]


def _refuse_summary(rows: list[Row]) -> None:
    """A last row of totals would pass for a patient. A category that is called Total would recur."""
    place, label = next((place, cell) for place, cell in enumerate(rows[-1].cells) if cell)
    if SUMMARY.fullmatch(label) and sum(folded(row.cells[place]) == folded(label) for row in rows) == 1:
        cause = f"{quoted(label)} looks like a summary of the rows above, not a patient. Remove the row."
        raise TableError(cause, row=rows[-1].number)


def _blanked(cells: tuple[str, ...]) -> list[str]:
    minus = "-" if "+" in cells else None  # beside a plus it is a finding, not a gap
    return ["" if is_blank(cell) and cell != minus else cell for cell in cells]
