"""Finding the table in a file, and streaming its rows."""

import os
from collections.abc import Generator, Iterator
from contextlib import closing
from difflib import get_close_matches
from functools import partial
from itertools import filterfalse, islice
from pathlib import Path
from statistics import median_low
from typing import IO, NamedTuple

from telerehab.tables import limits
from telerehab.tables.cells import key
from telerehab.tables.dates import is_date
from telerehab.tables.delimited import Delimited
from telerehab.tables.errors import TableError, quoted
from telerehab.tables.numbers import is_number, usual_mark
from telerehab.tables.workbook import Workbook

HEAD = 100  # the rows that tell where the header is, and how numbers are written
SECTIONED_ROWS = 10_000  # that are searched for sections' titles


class Row(NamedTuple):
    number: int  # in the file, counting titles and empty rows
    cells: list[str]


class Table:
    """Each loop over it reads the file anew, giving rows with a cell for each of `columns`.

    Opening and looping raise TableError.
    """

    def __init__(self, file: Path | IO[bytes], section: str | None = None) -> None:
        """`section` is the title of the table to read, if the file holds several, as Fitbit's do."""
        self._source, self._span = _source(file), range(limits.MOST_ROWS + 1)
        if section:
            self._span = self._span_of(section)
        with closing(self._filled_rows()) as rows:
            head = list(islice(rows, HEAD))
        self._header = _header(head)
        body = [row.cells for row in head if row.number > self._header.number]
        self._places = _names_by_place(self._header, body)
        self.columns = list(self._places.values())
        self.decimal_mark = usual_mark([cell for cells in body for cell in cells], self._source.separator)

    def __iter__(self) -> Iterator[Row]:
        places, width = list(self._places), max(self._places) + 1
        unnamed = [place for place in range(width) if place not in self._places]
        for row in self._filled_rows():
            number, cells = row
            if number <= self._header.number:
                continue
            if not self._source.separator:  # a workbook does not store a row's last empty cells
                cells += [""] * (width - len(cells))
            if len(cells) == width and not unnamed:
                yield row
            elif len(cells) < width or any(cells[width:]):
                raise TableError(f"There are {len(cells)} cells, but the header has {width}.", row=number)
            elif stray := [cells[place] for place in unnamed if cells[place]]:
                raise TableError(f"{quoted(stray[0])} stands in a column with no name.", row=number)
            else:
                yield Row(number, [cells[place] for place in places])

    def find(self, name: str) -> str | None:
        """The column as the file spells it."""
        return next((column for column in self.columns if key(column) == key(name)), None)

    def require(self, name: str) -> str:
        if column := self.find(name):
            return column
        by_key = {key(column): column for column in self.columns}
        if nearest := get_close_matches(key(name), by_key, n=1):
            hint = f"Did you mean {quoted(by_key[nearest[0]])}?"
        else:
            hint = f"The columns begin: {', '.join(map(quoted, self.columns[:12]))}."
        raise TableError(f"There is no column {quoted(name)}. {hint}")

    def _span_of(self, section: str) -> range:
        """From the section's title to the next."""
        with closing(self._filled_rows()) as rows:
            titles = [
                (row.number, key(row.cells[0]))
                for row in islice(rows, SECTIONED_ROWS)
                if not any(row.cells[1:]) and not is_date(row.cells[0])
            ]
        start = next((number for number, title in titles if title == key(section)), 0)
        ends = (number for number, _ in titles if number > start)
        return range(start + 1, next(ends, self._span.stop)) if start else self._span

    def _filled_rows(self) -> Generator[Row, None, None]:
        try:
            for number, cells in enumerate(self._source.records(), 1):
                if number > limits.MOST_ROWS:
                    raise TableError(f"The file has more than the limit of {limits.MOST_ROWS:,} rows.")
                if len(cells) > limits.MOST_COLUMNS and any(cells[limits.MOST_COLUMNS :]):
                    raise TableError(f"The file has more than the limit of {limits.MOST_COLUMNS:,} columns.")
                if any(cells) and number in self._span:
                    yield Row(number, cells)
        except OSError as error:
            raise _unreadable(error) from None


def _source(file: Path | IO[bytes]) -> Delimited | Workbook:
    """Told by its content, since files are often misnamed."""
    try:
        if isinstance(file, Path) and file.exists() and not file.is_file():
            raise TableError("This is a folder or a stream, not a file.")
        with _opened(file) as content:
            signature, size = content.read(4), os.fstat(content.fileno()).st_size
        if size > limits.MOST_BYTES:
            raise TableError(f"The file is over the limit of {limits.MOST_BYTES // limits.MEGABYTE:,} MB.")
        if signature == b"\xd0\xcf\x11\xe0":
            raise TableError("The workbook is an old xls, or has a password. Save it as plain xlsx or CSV.")
        return (Workbook if signature == b"PK\x03\x04" else Delimited)(partial(_opened, file))
    except OSError as error:
        raise _unreadable(error) from None


def _opened(file: Path | IO[bytes]) -> IO[bytes]:
    content = file.open("rb") if isinstance(file, Path) else os.fdopen(os.dup(file.fileno()), "rb")
    content.seek(0)
    return content


def _unreadable(error: OSError) -> TableError:
    return TableError(f"The file cannot be read: {error.strerror or 'it is not an xlsx workbook'}.")


def _header(head: list[Row]) -> Row:
    """The first row that is about as wide as the table. Titles are narrower."""
    if not head:
        raise TableError("The file is empty.")
    widths = [sum(map(bool, row.cells)) for row in head]
    usual = median_low([width for width in widths if width > 1] or [1])

    def is_title(place: int) -> bool:
        below = head[place + 1].cells
        if not head[place].cells[0] and is_number(below[0]):  # a header over numbered rows
            return False
        names_follow = widths[place] < usual <= widths[place + 1] and not any(map(is_number, below))
        return widths[place] <= usual / 2 or names_follow

    row = head[next(filterfalse(is_title, range(len(head) - 1)), -1)]
    if all(is_number(cell) for cell in row.cells if cell):
        raise TableError("There are numbers where the names of the columns should be.", row=row.number)
    return row


def _names_by_place(header: Row, body: list[list[str]]) -> dict[int, str]:
    """A column with values and no name, such as R's row names, is named by its place."""
    last = max(place for place, name in enumerate(header.cells) if name)
    used = {place for cells in body for place, cell in enumerate(cells) if cell}
    names: dict[int, str] = {}
    seen: dict[str, int] = {}
    for place, cell in enumerate(header.cells[: last + 1]):
        if cell or place in used:
            names[place] = name = " ".join(cell.split()) or f"unnamed {place + 1}"
            if name == "Complete?":  # REDCap ends each form with one
                names[place] = name = f"{name} {place + 1}"
            if (first := seen.setdefault(key(name), place)) != place:
                cause = f"Columns {first + 1} and {place + 1} have the same name, {quoted(name)}."
                raise TableError(cause, row=header.number)
    return names
