"""What an import did, or would do."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from telerehab.tables.errors import TableError

MOST_ERRORS = 1000  # listed; the rest are counted
MOST_EXAMPLES = 50


@dataclass
class Report:
    rows: int = 0
    counts: Counter[str] = field(default_factory=Counter)  # added, changed, unchanged, patients
    read: dict[str, str] = field(default_factory=dict)  # column to field
    unread: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)  # the first values that would be overwritten
    error_count: int = 0
    _errors: list[TableError] = field(default_factory=list)

    def add(self, error: TableError) -> None:
        self.error_count += 1
        if self.error_count <= MOST_ERRORS:
            self._errors.append(error.with_traceback(None))

    def tally(self, row: int, what: str, old: object, new: object) -> bool:
        """Counts a record, and says whether it is to be saved. `old` is None for one that is new."""
        self.counts["added" if old is None else "unchanged" if old == new else "changed"] += 1
        if old is not None and old != new and len(self.changes) < MOST_EXAMPLES:
            self.changes.append(f"Row {row}: {what} changes from {old} to {new}.")
        return old != new

    @property
    def errors(self) -> list[str]:
        listed = [str(each) for each in sorted(self._errors, key=lambda each: each.row or 0)]
        more = self.error_count - len(listed)
        return [*listed, f"There are {more:,} more."] if more else listed

    def as_json(self) -> dict[str, Any]:
        counts = {name: self.counts[name] for name in ("added", "changed", "unchanged", "patients")}
        lists = {"read": list(self.read.items()), "unread": self.unread, "changes": self.changes}
        return {"rows": self.rows, **counts, **lists, "errors": self.errors}
