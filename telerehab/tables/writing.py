"""CSV in which users' text cannot become a spreadsheet formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

FORMULA = re.compile(r"'*\s*[-=+@]")
PLAIN_NUMBER = re.compile(r"-\d+(\.\d+)?")


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """A line for each row, to be written or streamed. None is an empty cell."""
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(_guarded(cell) if isinstance(cell, str) else cell for cell in row)
        yield line.getvalue()


def unguarded(cell: str) -> str:
    """Takes off the apostrophe that `csv_lines` adds, so that an export reads back the same."""
    return (cell.removeprefix("'") if FORMULA.match(cell) else cell).strip()


def _guarded(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) and not PLAIN_NUMBER.fullmatch(text) else text
