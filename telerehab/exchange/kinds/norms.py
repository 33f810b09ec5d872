from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from telerehab.clinics.models import Clinic
from telerehab.clinics.rules import check_fields
from telerehab.exchange.batch import Batch
from telerehab.exchange.fields import Field
from telerehab.exchange.kinds.assessments import SUBFUNCTION
from telerehab.exchange.sheet import Entry
from telerehab.patients.actions import set_norms
from telerehab.patients.models import Norm

FIELDS = [
    Field("test", required=True),
    replace(SUBFUNCTION, required=True),
    *(Field(name, "whole") for name in ("age_from", "age_to", "education_from", "education_to")),
    Field("mean", "number", required=True),
    Field("sd", "number", ["standard deviation"], required=True),
    Field("higher_is_better", "flag"),
]
COLUMNS = [field.name for field in FIELDS]


def fields(clinic: Clinic) -> list[Field]:
    return FIELDS


def save(batch: Batch, test: str, entries: Iterator[Entry]) -> None:
    """The file's bands replace those of the same test."""
    norms: dict[int, Norm] = {}
    listed, before = list(entries), Norm.of(batch.clinic.id).filter(test=test)
    # A blank must not turn a timed test upside down.
    said = [entry.values["higher_is_better"] for entry in listed if "higher_is_better" in entry.values]
    direction = {"higher_is_better": [*said, *(each.higher_is_better for each in before), True][0]}
    for entry in listed:
        if batch.has(entry, "subfunction", "mean", "sd"):
            with batch.at(entry.row):
                check_fields(norm := Norm(**direction | entry.values))
                if row := next((row for row, other in norms.items() if norm.overlaps(other)), None):
                    batch.refuse(entry.row, "", f"This band overlaps that of row {row}.")
                else:
                    norms[entry.row] = norm
    if not norms:
        return
    bands = [{name: getattr(norm, name) for name in COLUMNS[1:]} for norm in norms.values()]
    with batch.at(min(norms)):
        if batch.report.tally(min(norms), test, _told(before) or None, _told(norms.values())):
            set_norms(actor=batch.actor, clinic=batch.clinic, test=test, bands=bands)


def rows(clinic: Clinic) -> Iterator[dict[str, Any]]:
    yield from Norm.of(clinic.id).order_by("test", "age_from", "education_from").values(*COLUMNS)


def _told(norms: Iterable[Norm]) -> str:
    return "; ".join(
        sorted(", ".join(f"{name} {getattr(norm, name)}" for name in COLUMNS[1:]) for norm in norms)
    )
