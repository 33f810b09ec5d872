"""What a file's column can hold, and how its cells are read."""

import hashlib
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal, NoReturn
from uuid import UUID

import msgspec

from telerehab.tables.cells import is_blank, key
from telerehab.tables.dates import Dates, Order
from telerehab.tables.errors import TableError, quoted
from telerehab.tables.numbers import Numbers

FLAGS = {
    **dict.fromkeys(["true", "yes", "y", "t", "1", "1.0", "checked", "x"], True),
    **dict.fromkeys(["false", "no", "n", "f", "0", "0.0", "unchecked"], False),
}
LARGEST = 10**9
UUID_SPELLING = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)

Reading = Literal[
    "text", "label", "choice", "words", "flag", "number", "whole", "years", "day", "moment", "id", "json"
]


@dataclass(frozen=True)
class Field:
    name: str
    reading: Reading = "text"
    aliases: Sequence[str] = ()  # what other programs call it
    required: bool = False
    choices: Sequence[str] = ()
    synonyms: Sequence[tuple[str, str]] = ()  # other spellings of a choice
    label: str = ""


class Column:
    """Reads one column's cells. A blank gives None, and a fault raises TableError."""

    def __init__(
        self, name: str, field: Field, *, decimal_mark: str | None, date_order: Order | None
    ) -> None:
        self.name, self.field = name, field
        self._numbers, self._dates = (
            Numbers(name, decimal_mark, whole=field.reading == "whole"),
            Dates(name, date_order),
        )
        self.read = getattr(self, field.reading)

    def see(self, text: str) -> None:
        """Every cell is seen before any is read, since one cell can settle what another means."""
        (self._dates if self.field.reading in ("day", "moment") else self._numbers).see(text)

    def text(self, text: str, row: int) -> str | None:
        return text or None

    def label(self, text: str, row: int) -> str | None:
        return None if is_blank(text) else text

    def choice(self, text: str, row: int, choices: Sequence[str] = ()) -> str | None:
        choices = choices or self.field.choices
        spellings = {**dict(self.field.synonyms), **{key(each): each for each in choices}}
        if set(choices) == {"no", "yes"}:
            spellings |= {word: "yes" if flag else "no" for word, flag in FLAGS.items()}
        if text in choices:
            return text
        if not is_blank(text) and key(text) not in spellings:
            self._refuse(f"{quoted(text)} is not one of: {', '.join(choices)}.", row)
        return None if is_blank(text) else spellings[key(text)]

    def words(self, text: str, row: int) -> list[str] | None:
        if is_blank(text):
            return None
        words = [word.strip() for word in re.split(r"[,;|]", text) if word.strip()]
        return [self.choice(word, row) or word for word in words] if self.field.choices else words

    def flag(self, text: str, row: int) -> bool | None:
        if not is_blank(text) and text.lower() not in FLAGS:
            self._refuse(f"{quoted(text)} is neither yes nor no.", row)
        return FLAGS.get(text.lower())

    def number(self, text: str, row: int) -> float | None:
        if (number := self._numbers.read(text, row)) is not None and abs(number) > LARGEST:
            self._refuse(f"{quoted(text)} is too large.", row)
        return number

    def whole(self, text: str, row: int) -> int | None:
        if text.isascii() and text.isdecimal() and len(text) < 10:
            return int(text)
        if (number := self.number(text, row)) is not None and number % 1:
            self._refuse(f"{quoted(text)} is not a whole number.", row)
        return None if number is None else int(number)

    def years(self, text: str, row: int) -> int | None:
        """Completed ones, since a spreadsheet often works an age out with decimals."""
        return None if (number := self.number(text, row)) is None else math.floor(number)

    def day(self, text: str, row: int) -> date | None:
        return (moment := self.moment(text, row)) and moment.date()

    def moment(self, text: str, row: int) -> datetime | None:
        return self._dates.read(text, row)

    def id(self, text: str, row: int) -> UUID | None:
        if is_blank(text):
            return None
        return UUID(text) if UUID_SPELLING.fullmatch(text) else id_for(text)

    def json(self, text: str, row: int) -> Any:
        try:
            return msgspec.json.decode(text.encode()) if text else None
        except (msgspec.DecodeError, RecursionError):
            self._refuse(f"{quoted(text)} is not JSON.", row)

    def _refuse(self, cause: str, row: int) -> NoReturn:
        raise TableError(cause, row=row, column=self.name)


def id_for(text: str) -> UUID:
    """The same at every import, so that a repeat adds nothing."""
    return UUID(bytes=hashlib.sha256(text.encode()).digest()[:16], version=4)
