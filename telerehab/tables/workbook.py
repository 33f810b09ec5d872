"""The records of an xlsx workbook's first visible sheet that holds any."""

import warnings
from collections.abc import Callable, Generator
from contextlib import closing
from datetime import date, datetime, time
from typing import IO, Any
from zipfile import ZipFile

from openpyxl import load_workbook

from telerehab.tables import limits
from telerehab.tables.cells import StoredNumber
from telerehab.tables.errors import TableError

# They tell of styles and extensions that would be lost on saving, and nothing is saved here.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


class Workbook:
    separator = None

    def __init__(self, opened: Callable[[], IO[bytes]]) -> None:
        self.opened = opened

    def records(self) -> Generator[list[str], None, None]:
        """Empty ones too, so that they can be counted."""
        try:
            yield from self._records()
        except (TableError, OSError):
            raise
        except Exception as error:  # openpyxl lets through whatever its parsers raise
            raise TableError("The file is damaged, or is not an xlsx workbook.") from error

    def _records(self) -> Generator[list[str], None, None]:
        with self.opened() as file, ZipFile(file) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.MOST_UNPACKED_BYTES:
                most = limits.MOST_UNPACKED_BYTES // limits.MEGABYTE
                raise TableError(f"The workbook unpacks to more than the limit of {most} MB. Save it as CSV.")
        with (
            self.opened() as file,
            closing(load_workbook(file, read_only=True, data_only=True)) as book,
        ):
            sheets: list[Any] = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            for sheet in sheets:
                sheet.reset_dimensions()  # some programs declare them wrongly
                if any(cell.value is not None for row in sheet.iter_rows(max_row=1000) for cell in row):
                    yield from ([_text(cell) for cell in row] for row in sheet.iter_rows())
                    return


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float() if cell.number_format.endswith("%"):
            return StoredNumber(f"{100 * value:.15g}%")
        case int() if not cell.number_format.strip("0"):  # a reference that is shown as 000417
            return str(value).zfill(len(cell.number_format))
        case int():
            return str(value)
        case float():
            return StoredNumber(f"{value:.15g}")
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
    return str(value).strip()
