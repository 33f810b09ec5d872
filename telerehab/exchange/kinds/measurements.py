from collections.abc import Iterator
from datetime import date
from typing import Any

from telerehab.clinics.models import Clinic
from telerehab.exchange.batch import Batch
from telerehab.exchange.fields import Field
from telerehab.exchange.kinds.patients import REFERENCE
from telerehab.exchange.phases import ALIASES, phase_of
from telerehab.exchange.sheet import Entry
from telerehab.measures.actions import record_measurements, remove_measurement
from telerehab.measures.models import Measure, Measurement
from telerehab.patients.models import Patient
from telerehab.tables.cells import is_blank, key
from telerehab.tables.errors import TableError, quoted

COLUMNS = ["reference", "phase", "taken_on", "measure", "value"]
Visit = tuple[str, str, date | None]  # a measure, a phase and a day


def fields(clinic: Clinic) -> list[Field]:
    """A measure's cells are read once it is known whether they are numbers or levels."""
    return [
        REFERENCE,
        Field("phase", "label", aliases=ALIASES),
        Field("taken_on", "day", ["date", "visit date", "measured on"]),
        Field("measure"),
        Field("value"),
        Field("unit", "label", ["units"]),
        *(
            Field(code, label=measure.name)
            for code, measure in Measure.registry(clinic.id).items()
            if code not in COLUMNS
        ),
    ]


def save(batch: Batch, patient: Patient, entries: Iterator[Entry]) -> None:
    registry, phases = batch.shared(_registry), batch.shared(_phases)
    found: dict[Visit, tuple[int, Any]] = {}
    fields = {}
    for entry in entries:
        for field, measure, phase in _findings(batch, entry, registry):
            with batch.at(entry.row):
                if (value := _value(batch, entry, field, measure)) is None:
                    continue
                if not phase and not batch.has(entry, "phase"):
                    break
                phase = phase_of(phase or entry.values["phase"])
                phase = phases.get(phase) or phases.setdefault(key(phase), phase)  # week12 is week_12
                visit = measure.code, phase, entry.values.get("taken_on")
                batch.merge(found, visit, value, entry.row, field)
                fields[visit] = {"value": field}
    before = {(row.measure, row.phase, row.taken_on): row for row in patient.measurements.all()}
    unnamed = [row for visit, row in before.items() if visit not in found]
    new = [
        visit for visit in found if _is_news(batch, patient, visit, *found[visit], before.get(visit), unnamed)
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
            unit = entry.values.get("unit", "")
            if unit and measure.plain_unit and key(unit) not in (key(measure.unit), key(measure.plain_unit)):
                batch.refuse(entry.row, "unit", f"{measure.code} is recorded in {measure.plain_unit}.")
            yield "value", measure, ""
        elif not is_blank(entry.values["value"]):
            batch.refuse(entry.row, "measure", f"The clinic records no measure {quoted(name)}.")


def _value(batch: Batch, entry: Entry, field: str, measure: Measure) -> float | str | None:
    column, text = batch.sheet.columns[field], entry.values[field]
    return (
        column.choice(text, entry.row, measure.levels) if measure.levels else column.number(text, entry.row)
    )


def _is_news(
    batch: Batch,
    patient: Patient,
    visit: Visit,
    row: int,
    value: Any,
    old: Measurement | None,
    others: list[Measurement],
) -> bool:
    """A value that has a date on one side and none on the other is the same measurement."""
    code, phase, day = visit
    what = f"{code} at {phase} of {patient.reference}"
    twins = [
        each
        for each in others
        if (each.measure, each.phase) == (code, phase) and bool(each.taken_on) != bool(day)
    ]
    if old or not twins:
        return batch.report.tally(row, what, old.value if old else None, value)
    if day:
        others.remove(twins[0])
        remove_measurement(actor=batch.actor, measurement=twins[0])
        return batch.report.tally(row, what, f"{twins[0].value}, undated", f"{value} on {day}")
    if all(each.value != value for each in twins):
        batch.refuse(row, "", f"{what} is on record with a date. Give that date to correct it.")
    batch.report.counts["unchanged"] += 1
    return False


def _phases(batch: Batch) -> dict[str, str]:
    """The clinic's spelling of each."""
    columns = batch.sheet.columns
    named = {name.partition("@")[2] for name in columns if "@" in name}
    if "taken_on" in columns and len(named) + ("phase" in columns) > 1:
        cause = "One date cannot belong to the columns of several phases. Map it to nothing."
        raise TableError(cause, column=columns["taken_on"].name)
    used = list(Measurement.of(batch.clinic.id).order_by("phase").values_list("phase", flat=True).distinct())
    return {key(phase): phase for phase in used} | {phase: phase for phase in used}
