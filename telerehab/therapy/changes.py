"""Lets a replan change rows freely in memory, and then writes only those that differ."""

from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

from telerehab.clinics.models import Record

Row = TypeVar("Row", bound=Record)


class Changes(Generic[Row]):
    def __init__(self, model: type[Row], fields: Sequence[str], rows: Iterable[Row]) -> None:
        self._model, self._fields = model, fields
        self._before: dict[Row, list[Any] | None] = {row: self._values(row) for row in rows}

    def add(self, row: Row) -> Row:
        self._before.setdefault(row, None)
        return row

    def save(self) -> int:
        rows = [row for row, before in self._before.items() if self._values(row) != before]
        # An upsert, because it is many times quicker than bulk_update's CASE expressions.
        self._model.unscoped.bulk_create(
            rows, update_conflicts=True, unique_fields=["id"], update_fields=self._fields
        )
        return len(rows)

    def _values(self, row: Row) -> list[Any]:
        return [getattr(row, name) for name in self._fields]
