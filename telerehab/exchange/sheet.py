"""A file's rows as values, gathered by patient without holding the file in memory."""

import itertools
import pickle
import re
import sqlite3
from collections.abc import Callable, Iterator
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple, Self

from telerehab.exchange.fields import Column, Field
from telerehab.exchange.mapping import Fields, Mapping
from telerehab.exchange.report import Report
from telerehab.tables.cells import SUMMARY
from telerehab.tables.errors import TableError, quoted
from telerehab.tables.reading import Table

PROGRESS_ROWS = 20_000
Progress = Callable[[int], object]  # is told how many rows have been read


class Entry(NamedTuple):
    row: int
    values: dict[str, Any]  # by field; a blank is absent

    @classmethod
    def merged(cls, known: dict[str, tuple[int, Any]]) -> Self:
        """From each field's first row and value."""
        return cls(min(row for row, _ in known.values()), {name: value for name, (_, value) in known.items()})

    def under(self, name: str) -> dict[str, Any]:
        """For impairment, the values of impairment.planning and its like."""
        prefix = f"{name}."
        return {
            key.removeprefix(prefix): value for key, value in self.values.items() if key.startswith(prefix)
        }


class Sheet:
    def __init__(
        self, table: Table, found: dict[str, Field], fields: Fields, mapping: Mapping, report: Report
    ) -> None:
        self._table, self._report = table, report
        self._places = [table.columns.index(column) for column in found]
        self._columns = [
            Column(name, field, decimal_mark=table.decimal_mark, date_order=mapping.date_order)
            for name, field in found.items()
        ]
        self._replacements = [
            (list(found).index(spelled), {_folded(old): new or "" for old, new in pairs.items()})
            for name, pairs in mapping.values.items()
            if (spelled := table.require(name)) in found
        ]
        self.columns = {column.field.name: column for column in self._columns}
        self.constants: dict[str, Any] = {}
        for name, given in mapping.constants.items():
            field = fields.named(name)
            assert field, "the mapping has been resolved"
            column = Column("", field, decimal_mark=".", date_order=mapping.date_order)
            self.columns[field.name] = column
            try:
                self.constants[field.name] = column.read(str(given).strip(), 0)
            except TableError as error:
                report.add(TableError(f"The constant for {name}: {error.cause}"))
        self.constants = {name: value for name, value in self.constants.items() if value is not None}
        # An unnamed database is a file that only this process can reach, and that goes when it ends.
        self._spool = sqlite3.connect("")

    def close(self) -> None:
        self._spool.close()

    def take_in(self, grouped_by: str, progress: Progress) -> None:
        self._spool.execute("CREATE TABLE rows (subject TEXT, number INTEGER, cells BLOB)")
        self._spool.executemany("INSERT INTO rows VALUES (?, ?, ?)", self._seen(grouped_by, progress))

    def groups(self) -> Iterator[tuple[str, Iterator[Entry]]]:
        """A row with a fault is reported and left out."""
        rows = self._spool.execute("SELECT * FROM rows ORDER BY subject, number")
        for subject, own in itertools.groupby(rows, itemgetter(0)):
            yield (
                subject,
                filter(None, (self._entry(number, pickle.loads(cells)) for _, number, cells in own)),
            )

    def _seen(self, grouped_by: str, progress: Progress) -> Iterator[tuple[str, int, bytes]]:
        settled = ("text", "number", "whole", "years", "day", "moment")
        seeing = [
            (place, lru_cache(1000, typed=True)(column.see))
            for place, column in enumerate(self._columns)
            if column.field.reading in settled and column.field.name != grouped_by
        ]
        names = [column.field.name for column in self._columns]
        subject_at = names.index(grouped_by) if grouped_by in names else None
        for number, row in self._table:
            cells = [row[place] for place in self._places]
            for place, pairs in self._replacements:
                cells[place] = pairs.get(_folded(cells[place]), cells[place])
            if not any(cells):
                continue
            for place, see in seeing:
                see(cells[place])
            subject = self.constants.get(grouped_by, "") if subject_at is None else cells[subject_at]
            if grouped_by == "reference" and SUMMARY.fullmatch(subject) and len(subject) > 2:
                cause = (
                    f"{quoted(subject)} looks like a summary of other rows, not a patient. Remove the row."
                )
                self._report.add(TableError(cause, row=number))
                continue
            self._report.rows += 1
            if self._report.rows % PROGRESS_ROWS == 0:
                progress(self._report.rows)
            yield subject, number, pickle.dumps(cells)

    def _entry(self, number: int, cells: list[str]) -> Entry | None:
        values, sound = dict(self.constants), True
        for column, text in zip(self._columns, cells, strict=True):
            try:
                if text and (value := column.read(text, number)) is not None:
                    values[column.field.name] = value
            except TableError as error:
                self._report.add(error)
                sound = False
        return Entry(number, values) if sound else None


def _folded(text: str) -> str:
    """A spreadsheet may save the code 1 as 1.0."""
    return re.sub(r"^(\d+)[.,]0$", r"\1", " ".join(text.casefold().split()))
