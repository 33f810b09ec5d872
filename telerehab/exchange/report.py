"""What an import did, or would do."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from telerehab.tables.errors import TableError

MOST_FAULTS = 1000  # different ones that are listed; the rest are counted
ROWS_NAMED = 10
MOST_EXAMPLES = 50


@dataclass
class Report:
    rows: int = 0
    counts: Counter[str] = field(default_factory=Counter)  # added, changed, unchanged, patients
    read: dict[str, str] = field(default_factory=dict)  # column to field
    unread: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)  # the first values that would be overwritten
    error_count: int = 0
    _faults: dict[tuple[str | None, str], list[int]] = field(default_factory=dict)  # the first rows of each
    _repeats: Counter[tuple[str | None, str]] = field(default_factory=Counter)

    def add(self, error: TableError) -> None:
        self.error_count += 1
        if (fault := (error.column, error.cause)) in self._faults or len(self._faults) < MOST_FAULTS:
            self._faults[fault] = sorted([*self._faults.get(fault, []), error.row or 0])[:ROWS_NAMED]
            self._repeats[fault] += 1

    def tally(self, row: int, what: str, old: object, new: object) -> bool:
        """Counts a record, and says whether it is to be saved. `old` is None for one that is new."""
        self.counts["added" if old is None else "unchanged" if old == new else "changed"] += 1
        if old is not None and old != new and len(self.changes) < MOST_EXAMPLES:
            self.changes.append(f"Row {row}: {what} changes from {old} to {new}.")
        return old != new

    def tally_fields(self, row: int, what: str, old: dict[str, Any] | None, new: dict[str, Any]) -> bool:
        """Like `tally`, naming only the fields that differ."""
        if old is None:
            return self.tally(row, what, None, new)
        differing = [name for name in new if old.get(name) != new[name]]
        told = (", ".join(f"{name} {_shown(each.get(name))}" for name in differing) for each in (old, new))
        return self.tally(row, what, *told)

    @property
    def errors(self) -> list[str]:
        listed = []
        for (column, cause), (first, *others) in sorted(self._faults.items(), key=lambda each: each[1]):
            unnamed = self._repeats[column, cause] - 1 - len(others)
            rows = ", ".join([*map(str, others), *[f"and {unnamed:,} more"] * bool(unnamed)])
            also = f" Also in row{'s' * (len(others) > 1)} {rows}."
            listed.append(str(TableError(cause, row=first, column=column)) + also * bool(others))
        more = self.error_count - self._repeats.total()
        return [*listed, f"There are {more:,} more."] if more else listed

    def as_json(self) -> dict[str, Any]:
        counts = {name: self.counts[name] for name in ("added", "changed", "unchanged", "patients")}
        lists = {"read": list(self.read.items()), "unread": self.unread, "changes": self.changes}
        return {"rows": self.rows, **counts, **lists, "errors": self.errors}


def _shown(value: object) -> object:
    return "blank" if value in (None, "", [], {}) else value
