"""What the kinds of import share while one runs."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from django.core.exceptions import ValidationError

from telerehab.clinics.models import Actor, Clinic
from telerehab.exchange.report import Report
from telerehab.exchange.sheet import Entry, Sheet
from telerehab.tables.errors import TableError

Made = TypeVar("Made")


@dataclass(frozen=True)
class Batch:
    actor: Actor
    clinic: Clinic
    sheet: Sheet
    report: Report
    _shared: dict[Any, Any] = field(default_factory=dict)

    def shared(self, make: Callable[["Batch"], Made]) -> Made:
        """Made once for the whole import, and not for each patient."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return cast(Made, self._shared[make])

    def refuse(self, row: int, field: str, cause: str) -> None:
        column = self.sheet.columns.get(field)
        name = column.name if column else ""
        self.report.add(TableError(cause if name or not field else f"{field}: {cause}", row=row, column=name))

    def has(self, entry: Entry, *fields: str) -> bool:
        """Reports those that are blank."""
        blank = [name for name in fields if name not in entry.values]
        for name in blank:
            is_there = name in self.sheet.columns
            self.refuse(entry.row, name, "A value is needed here." if is_there else "No column holds it.")
        return not blank

    @contextmanager
    def at(self, row: int, **fields: str) -> Iterator[None]:
        """Reports an action's refusal as this row's. `fields` gives the file's names for the action's."""
        try:
            yield
        except TableError as error:
            self.report.add(error)
        except ValidationError as error:
            self.refuse_all(row, error.message_dict, fields)

    def refuse_all(self, row: int, errors: Mapping[str, list[str]], fields: Mapping[str, str]) -> None:
        for path, causes in errors.items():
            name = path.rpartition(".")[2]
            self.refuse(row, fields.get(name, name), " ".join(causes))

    def save_list(self, save: Callable[[], object], rows: list[tuple[int, Mapping[str, str]]]) -> None:
        """For an action that takes a list, and names its errors like `3.value`."""
        try:
            save()
        except ValidationError as error:
            for path, causes in error.message_dict.items():
                row, fields = rows[int(path.partition(".")[0])]
                self.refuse_all(row, {path: causes}, fields)

    def merge(self, known: dict[Any, tuple[int, Any]], key: Any, value: Any, row: int, field: str) -> None:
        """Two rows may say the same thing, but not contradict each other."""
        first, earlier = known.setdefault(key, (row, value))
        if earlier != value:
            self.refuse(row, field, f"Row {first} gives another value for the same thing.")
