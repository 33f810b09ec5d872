from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from telerehab.clinics import actions as clinics
from telerehab.clinics import audit
from telerehab.clinics.models import Actor, Clinic
from telerehab.clinics.rules import Conflict, check_fields, each_valid, save_valid
from telerehab.measures.derived import DERIVED
from telerehab.measures.models import Measure, Measurement, StepDay
from telerehab.outbox import actions as outbox
from telerehab.outbox.models import Kind
from telerehab.patients.actions import lock
from telerehab.patients.models import Patient

Entries = Sequence[Mapping[str, Any]]


@transaction.atomic
def define_measure(*, actor: Actor, clinic: Clinic, code: str, **details: Any) -> Measure:
    """Adds one of the clinic's own, or changes it as far as the values already recorded allow."""
    clinics.lock(clinic)
    if code in Measure.built_in() or code in DERIVED:
        raise Conflict({"code": "This measure is built in. Choose another code."})
    before = Measure.of(clinic.id).filter(code=code).first()
    measure = Measure(clinic=clinic, code=code, **details)
    Measure.of(clinic.id).filter(code=code).delete()
    save_valid(measure)
    recorded = list(Measurement.of(clinic.id).filter(measure=code).values_list("value", flat=True))
    if before and bool(before.levels) != bool(measure.levels):  # outcomes may be declared on it
        raise Conflict({"levels": "A number cannot become a category, or the reverse. Choose another code."})
    if before and recorded and before.unit != measure.unit:
        raise Conflict({"unit": f"Values are already recorded in {before.unit or 'no unit'}."})
    try:
        fits = all(measure.accept(value) == value for value in recorded)
    except ValidationError:
        fits = False
    if not fits:
        raise Conflict({"levels" if measure.levels else "high": "Some recorded values would not fit."})
    audit.record(actor, "measure.defined", measure, code=code)
    return measure


@transaction.atomic
def record_measurements(*, actor: Actor, patient: Patient, entries: Entries) -> list[Measurement]:
    """All or none. The same measure, phase and date again corrects the value."""
    patient = lock(patient.id)
    registry = Measure.registry(patient.clinic_id)
    known = {(row.measure, row.phase, row.taken_on): row for row in patient.measurements.all()}
    changed: set[Measurement] = set()

    def take(entry: Mapping[str, Any]) -> Measurement:
        new = Measurement(clinic_id=patient.clinic_id, patient=patient, **entry)
        if new.measure not in registry:
            derived = " It is worked out from other values." if new.measure in DERIVED else ""
            raise ValidationError({"measure": f"The clinic records no such measure.{derived}"})
        try:
            new.value = registry[new.measure].accept(new.value)
        except ValidationError as error:
            raise ValidationError({"value": error}) from None
        check_fields(new)
        patient.require_past(taken_on=new.taken_on)
        row = known.setdefault((new.measure, new.phase, new.taken_on), new)
        if row is new or row.value != new.value:
            row.value = new.value
            changed.add(row)
        return row

    rows = each_valid(take, entries)
    if changed:
        Measurement.unscoped.bulk_create(
            changed, update_conflicts=True, unique_fields=["id"], update_fields=["value"]
        )
        _changed(actor, "measurements.recorded", patient, count=len(changed))
    return rows


@transaction.atomic
def remove_measurement(*, actor: Actor, measurement: Measurement) -> None:
    patient = lock(measurement.patient_id)
    _changed(actor, "measurement.removed", patient, measure=measurement.measure)
    measurement.delete()


@transaction.atomic
def record_steps(*, actor: Actor, patient: Patient, entries: Entries) -> list[StepDay]:
    """All or none. Staff can correct a day. A device's posts may cross, so it can only raise one."""
    patient = lock(patient.id)
    known = {row.date: row for row in patient.step_days.filter(date__in=[each["date"] for each in entries])}
    changed: dict[date, StepDay] = {}

    def take(entry: Mapping[str, Any]) -> StepDay:
        new = StepDay(clinic_id=patient.clinic_id, patient=patient, **{"worn": entry["steps"] > 0, **entry})
        check_fields(new)
        patient.require_past(date=new.date)
        old = known.get(new.date)
        new.corrected = bool(old) and actor.kind != "device"
        stale = old and actor.kind == "device" and (old.corrected or new.steps < old.steps)
        if not stale and not (old and (old.steps, old.worn) == (new.steps, new.worn)):
            known[new.date] = changed[new.date] = new
        return known[new.date]

    days = each_valid(take, entries)
    if changed:
        StepDay.unscoped.bulk_create(
            changed.values(),
            update_conflicts=True,
            unique_fields=["patient", "date"],
            update_fields=["steps", "worn", "corrected"],
        )
        _changed(actor, "steps.recorded", patient, days=len(changed))
    return days


def _changed(actor: Actor, action: str, patient: Patient, **detail: Any) -> None:
    audit.record(actor, action, patient, **detail)
    outbox.request(Kind.PREDICT, patient.clinic_id, patient.id)
