from collections.abc import Iterator
from typing import Any

from telerehab.clinics.models import Clinic
from telerehab.exchange.batch import Batch
from telerehab.exchange.fields import Field
from telerehab.exchange.sheet import Entry
from telerehab.measures.actions import define_measure
from telerehab.measures.models import Measure

FIELDS = [
    Field("code", required=True),
    Field("name", required=True),
    Field("unit"),
    Field("low", "number"),
    Field("high", "number"),
    Field("levels"),
    Field("loinc"),
]
COLUMNS = [field.name for field in FIELDS]


def fields(clinic: Clinic) -> list[Field]:
    return FIELDS


def save(batch: Batch, code: str, entries: Iterator[Entry]) -> None:
    said: dict[str, tuple[int, Any]] = {}
    for entry in entries:
        batch.merge(said, code, entry.values, entry.row, "code")
    for row, values in said.values():
        levels = [level.strip() for level in values.get("levels", "").split("|") if level.strip()]
        new = {name: getattr(Measure(**values | {"levels": levels}), name) for name in COLUMNS}
        old = Measure.of(batch.clinic.id).filter(code=code).values(*COLUMNS).first()
        with batch.at(row):
            if batch.report.tally(row, code, old, new):
                define_measure(actor=batch.actor, clinic=batch.clinic, **new)


def rows(clinic: Clinic) -> Iterator[dict[str, Any]]:
    for row in Measure.of(clinic.id).order_by("code").values(*COLUMNS):
        yield row | {"levels": " | ".join(row["levels"])}
