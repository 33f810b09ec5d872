"""CSV and xlsx in which users' text cannot become a spreadsheet formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from itertools import islice
from tempfile import TemporaryDirectory
from typing import IO

from xlsxwriter import Workbook

FORMULA = re.compile(r"'*\s*[-=+@]")
PLAIN_NUMBER = re.compile(r"-\d+(\.\d+)?")
BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not read UTF-8
ROWS_AT_ONCE = 500

Rows = Iterable[Iterable[object]]


def csv_text(rows: Rows) -> Iterator[str]:
    """In pieces, to be written or streamed. None is an empty cell."""
    guarded = ([_guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    while some := list(islice(guarded, ROWS_AT_ONCE)):
        text = io.StringIO()
        csv.writer(text).writerows(some)
        yield text.getvalue()


def write_workbook(file: IO[bytes], sheets: Mapping[str, Rows]) -> None:
    """It holds one row at a time in memory."""
    plain = {"strings_to_formulas": False, "strings_to_urls": False, "default_date_format": "yyyy-mm-dd"}
    with (
        TemporaryDirectory() as folder,
        Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True, **plain}) as book,
    ):
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.set_column(0, 40, 16)
            sheet.freeze_panes(1, 0)
            for number, row in enumerate(rows):
                for place, cell in enumerate(row):
                    if isinstance(cell, int | float) or (type(cell) is date and cell.year > 1900):
                        sheet.write(number, place, cell)
                    elif cell is not None and cell != "":  # a sheet's own times have no zone
                        sheet.write_string(number, place, str(cell))


def unguarded(cell: str) -> str:
    """Takes off the apostrophe that `csv_text` adds, so that an export reads back the same."""
    return (cell.removeprefix("'") if FORMULA.match(cell) else cell).strip()


def _guarded(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) and not PLAIN_NUMBER.fullmatch(text) else text
