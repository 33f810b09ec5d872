"""Which of a file's columns holds which field."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Self

import msgspec

from telerehab.clinics.registry import as_code
from telerehab.exchange.fields import Field
from telerehab.tables.cells import key
from telerehab.tables.dates import Order
from telerehab.tables.errors import TableError, quoted

VISIT = re.compile(
    r"(?P<measure>.+?)_(?:at_)?(?P<phase>admission|baseline|discharge|follow_?up|(?:w|m|week_?|month_?)\d+)"
)
SLIP = 0.85  # a name so like a field's is taken for a misspelling


class Mapping(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    columns: dict[str, str | None] = {}  # to a field, or to null to leave it unread
    values: dict[str, dict[str, str | None]] = {}  # by column, what to read in place of what is written
    constants: dict[str, bool | int | float | str] = {}  # by field, for every row
    create_patients: bool = False
    date_order: Order | None = None

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            return msgspec.json.decode(text.encode(), type=cls)
        except (msgspec.DecodeError, RecursionError) as error:
            raise TableError(f"The mapping cannot be read: {error}.") from None


class Fields:
    """The fields that one kind of import takes at one clinic."""

    def __init__(self, fields: Sequence[Field]) -> None:
        self.by_name = {field.name: field for field in fields}
        # REDCap names a checkbox's columns limits___aphasia.
        self._spellings = {
            _plain(name): field
            for field in reversed(fields)
            for name in (*field.aliases, field.label)
            if name
        } | {_plain(field.name): field for field in fields}

    def named(self, name: str) -> Field | None:
        """A measure's name may carry a phase, as in fim@discharge."""
        name, _, phase = (name, "", "") if name in self.by_name else name.partition("@")
        field = self.by_name.get(name) or self._spellings.get(_plain(name))
        if field and phase:
            return Field(f"{field.name}@{as_code(phase)}") if field.label else None
        return field

    def suggested(self, column: str) -> str | None:
        """What a column holds, if its name says so beyond doubt."""
        column = re.sub(r"\s*\(choice=(.*)\)$", r"___\1", column)  # a checkbox, in REDCap's export of labels
        if field := self.named(column):
            return field.name
        visit = VISIT.fullmatch(as_code(column))
        ticked = column.partition("___")[2]
        field = self.named(f"{visit['measure']}@{visit['phase']}") if visit else self.named(ticked)
        return field.name if field and (visit or field.label) else None

    def resembled(self, column: str) -> str | None:
        nearest = get_close_matches(_plain(column), self._spellings, n=1, cutoff=SLIP)
        return self._spellings[nearest[0]].name if nearest else None


def resolve(
    mapping: Mapping, columns: Sequence[str], fields: Fields
) -> tuple[dict[str, Field], list[TableError]]:
    """The field of each column that is read, and all that is wrong with the mapping."""
    present = {key(column) for column in columns}
    chosen = {key(column): name for column, name in mapping.columns.items()}
    faults = [
        TableError(f"The mapping names a column {quoted(column)} that the file lacks.")
        for column in dict.fromkeys([*filter(mapping.columns.get, mapping.columns), *mapping.values])
        if key(column) not in present
    ]
    named = [*filter(None, chosen.values()), *mapping.constants]
    faults += [TableError(f"There is no field {quoted(name)}.") for name in named if not fields.named(name)]
    claimed = [fields.named(name) for name in chosen.values() if name]
    found: dict[str, Field] = {}
    for column in columns:
        field = fields.named(chosen.get(key(column), fields.suggested(column)) or "")
        if field and (key(column) in chosen or field not in claimed):
            found[column] = field
    holders: dict[str, str] = {}
    for column, field in found.items():
        if (first := holders.setdefault(field.name, column)) != column:
            faults.append(TableError(f"{quoted(first)} holds {field.name} too. Map only one.", column=column))
    given = set(holders)
    for field in filter(None, map(fields.named, mapping.constants)):
        if field.name in holders:
            faults.append(
                TableError(f"The mapping also gives {field.name} a constant.", column=holders[field.name])
            )
        given.add(field.name)
    for column in columns:
        like = column not in found and key(column) not in chosen and fields.resembled(column)
        if column not in found and key(column) not in chosen and column.startswith("scores."):
            faults.append(TableError("Import this test's norms first, or map it to nothing.", column=column))
        elif like and like not in given:
            faults.append(TableError(f"Is this {like}? Map the column to it, or to nothing.", column=column))
    faults += [
        TableError(f"No column holds {name}. Map one to it, or give it a constant.")
        for name, field in fields.by_name.items()
        if field.required and name not in given
    ]
    return found, faults


def _plain(name: str) -> str:
    return key(name.replace(".", ""))
