from collections.abc import Iterator
from typing import Any

from telerehab.clinics.models import Clinic
from telerehab.exchange.batch import Batch
from telerehab.exchange.fields import Field
from telerehab.exchange.kinds.patients import REFERENCE
from telerehab.exchange.phases import ALIASES, phase_of
from telerehab.exchange.sheet import Entry
from telerehab.measures.actions import record_measurements
from telerehab.measures.models import Measure
from telerehab.patients.models import Patient
from telerehab.tables.cells import is_blank, key
from telerehab.tables.errors import quoted

COLUMNS = ["reference", "phase", "taken_on", "measure", "value"]


def fields(clinic: Clinic) -> list[Field]:
    """A measure's cells are read once it is known whether they are numbers or levels."""
    return [
        REFERENCE,
        Field("phase", aliases=ALIASES),
        Field("taken_on", "day", ["date", "visit date", "measured on"]),
        Field("measure"),
        Field("value"),
        *(
            Field(code, label=measure.name)
            for code, measure in Measure.registry(clinic.id).items()
            if code not in COLUMNS
        ),
    ]


def save(batch: Batch, patient: Patient, entries: Iterator[Entry]) -> None:
    registry = batch.shared(_registry)
    found: dict[tuple[str, str, Any], tuple[int, Any]] = {}
    fields = {}
    for entry in entries:
        for field, measure, phase in _findings(batch, entry, registry):
            with batch.at(entry.row):
                if (value := _value(batch, entry, field, measure)) is None:
                    continue
                if not phase and not batch.has(entry, "phase"):
                    break
                # One date cannot belong to the columns of several phases.
                day = entry.values.get("taken_on") if not phase or _has_one_phase(batch) else None
                visit = measure.code, phase_of(phase or entry.values["phase"]), day
                batch.merge(found, visit, value, entry.row, field)
                fields[visit] = {"value": field}
    before = {(row.measure, row.phase, row.taken_on): row.value for row in patient.measurements.all()}
    new = [
        visit
        for visit, (row, value) in found.items()
        if batch.report.tally(
            row, f"{visit[0]} at {visit[1]} of {patient.reference}", before.get(visit), value
        )
    ]
    listed = [
        {"measure": code, "phase": phase, "taken_on": day, "value": found[code, phase, day][1]}
        for code, phase, day in new
    ]
    if listed:
        batch.save_list(
            lambda: record_measurements(actor=batch.actor, patient=patient, entries=listed),
            [(found[visit][0], fields[visit]) for visit in new],
        )


def rows(patient: Patient) -> Iterator[dict[str, Any]]:
    own = patient.measurements.order_by("phase", "measure", "taken_on")
    yield from map(dict, own.values("phase", "taken_on", "measure", "value"))


def _registry(batch: Batch) -> dict[str, Measure]:
    return Measure.registry(batch.clinic.id)


def _findings(batch: Batch, entry: Entry, registry: dict[str, Measure]) -> Iterator[tuple[str, Measure, str]]:
    """Each field that holds a value, with its measure and any phase in its name."""
    for field in entry.values:
        code, _, phase = field.partition("@")
        if code in registry and code not in COLUMNS:
            yield field, registry[code], phase
    if "value" in entry.values and batch.has(entry, "measure"):
        name = entry.values["measure"]
        alike = (each for each in registry.values() if key(name) in (key(each.code), key(each.name)))
        if measure := registry.get(name) or next(alike, None):
            yield "value", measure, ""
        elif not is_blank(entry.values["value"]):
            batch.refuse(entry.row, "measure", f"The clinic records no measure {quoted(name)}.")


def _value(batch: Batch, entry: Entry, field: str, measure: Measure) -> float | str | None:
    column, text = batch.sheet.columns[field], entry.values[field]
    return (
        column.choice(text, entry.row, measure.levels) if measure.levels else column.number(text, entry.row)
    )


def _has_one_phase(batch: Batch) -> bool:
    return len({name.partition("@")[2] for name in batch.sheet.columns if "@" in name}) == 1 and (
        "phase" not in batch.sheet.columns
    )
