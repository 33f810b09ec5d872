"""The records of a CSV or TSV file."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from io import TextIOWrapper
from itertools import chain, islice
from typing import IO

from bs4.dammit import UnicodeDammit

from telerehab.tables import limits
from telerehab.tables.errors import TableError
from telerehab.tables.writing import unguarded

SEPARATORS = "\t;,"  # in a tie the first wins, since commas also stand in numbers and names
BLOCK = 2**16
NOT_TEXT = "The file is neither an xlsx workbook nor text in one encoding. Save it as xlsx or CSV UTF-8."


class Delimited:
    def __init__(self, opened: Callable[[], IO[bytes]]) -> None:
        self.opened = opened
        sample = UnicodeDammit(_telling_bytes(opened), user_encodings=["utf-8", "windows-1252"])
        self.encoding = sample.original_encoding
        head = list(islice(filter(str.strip, self._lines()), 100))
        self.declared = re.fullmatch(r'"?sep=([^"\r\n])"?[,;\s]*', head[0], re.I) if head else None
        self.separator = self.declared[1] if self.declared else max(SEPARATORS, key=lambda s: _fit(head, s))

    def records(self) -> Generator[list[str], None, None]:
        """Empty ones too, so that they can be counted."""
        lines = self._lines()
        if self.declared:
            lines = ("" if line == self.declared.string else line for line in lines)
        count = 0
        try:
            for cells in csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True):
                count += 1
                yield [unguarded(cell) if "'" in cell else cell.strip() for cell in cells]
        except csv.Error:
            cause = "A quotation mark is unclosed or out of place, or a cell is too long."
            raise TableError(cause, row=count + 1) from None

    def _lines(self) -> Iterator[str]:
        with TextIOWrapper(self.opened(), encoding=self.encoding, newline="") as file:
            lines = iter(lambda: file.readline(limits.LONGEST_LINE), "")
            try:
                for line in chain([next(lines, "").lstrip("\ufeff")], lines):
                    if "\0" in line:
                        raise TableError(NOT_TEXT)
                    if len(line) >= limits.LONGEST_LINE - 1:
                        raise TableError(f"A line reaches the limit of {limits.LONGEST_LINE:,} characters.")
                    yield line
            except UnicodeError:
                raise TableError(NOT_TEXT) from None


def _telling_bytes(opened: Callable[[], IO[bytes]]) -> bytes:
    """The first stretch that is not plain ASCII, however far down it is, ending on a whole character."""
    with opened() as file:
        blocks = iter(lambda: file.read(BLOCK), b"")
        sample = next((block for block in blocks if not block.isascii()), b"\n") + next(blocks, b"")
        whole = next(blocks, None) and re.match(rb"(?s)(?:..)*[\0-\x7f]{2}", sample)
        return whole[0] if whole else sample


def _fit(lines: list[str], separator: str) -> int:
    """How many lines the separator cuts into the same number of cells."""
    widths = (re.sub(r'"[^"]*"', "", line).count(separator) for line in lines)
    return max(Counter(filter(None, widths)).values(), default=0)
