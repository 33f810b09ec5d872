from collections.abc import Iterator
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
    for entry in entries:
        if batch.has(entry, "subfunction", "mean", "sd"):
            with batch.at(entry.row):
                check_fields(norm := Norm(**entry.values))
                if row := next((row for row, other in norms.items() if norm.overlaps(other)), None):
                    batch.refuse(entry.row, "", f"This band overlaps that of row {row}.")
                else:
                    norms[entry.row] = norm
    if not norms:
        return
    old, new = (
        sorted(map(_band, Norm.of(batch.clinic.id).filter(test=test))),
        sorted(map(_band, norms.values())),
    )
    with batch.at(min(norms)):
        if batch.report.tally(min(norms), test, old or None, new):
            bands = [dict(zip(COLUMNS[1:], band, strict=True)) for band in new]
            set_norms(actor=batch.actor, clinic=batch.clinic, test=test, bands=bands)


def rows(clinic: Clinic) -> Iterator[dict[str, Any]]:
    yield from Norm.of(clinic.id).order_by("test", "age_from", "education_from").values(*COLUMNS)


def _band(norm: Norm) -> tuple[Any, ...]:
    return tuple(getattr(norm, name) for name in COLUMNS[1:])
