"""What was known of a patient at the time of prediction, kept apart from what came later."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from telerehab.measures.derived import with_derived
from telerehab.measures.models import ADMISSION, DISCHARGE, Measurement, StepDay
from telerehab.patients.models import Patient

ADMISSION_DAYS = 14  # from the first dated admission measurement to the time of prediction
STEP_DAYS = 7  # worn days that make a reliable mean
STANDING = ("age", "sex", "education_years", "height", "weight")
BATCH = 500


class Taken(NamedTuple):
    measure: str
    phase: str
    on: date | None
    value: float | str


@dataclass(frozen=True)
class Stay:
    patient: Patient
    taken: Sequence[Taken]  # oldest first; the undated last
    steps: Sequence[tuple[date, int]]  # on worn days, oldest first

    @cached_property
    def admitted_on(self) -> date | None:
        dated = [(each.measure, each.on) for each in self.taken if each.on and each.phase == ADMISSION]
        # A height may have been measured long before.
        dates = [day for code, day in dated if code not in STANDING] or [day for _, day in dated]
        return min(dates) if dates else next((day for day, _ in self.steps), None)

    @cached_property
    def baseline_ends(self) -> date:
        """The first day that is too late for a predictor. Any later phase ends the baseline early."""
        admitted = self.admitted_on or date.min
        later = [
            each.on for each in self.taken if each.on and each.phase != ADMISSION and each.on >= admitted
        ]
        return min([admitted + timedelta(days=ADMISSION_DAYS), *later])

    @cached_property
    def baseline(self) -> dict[str, Any]:
        patient, ends = self.patient, self.baseline_ends
        in_time = [
            each for each in self.taken if each.phase == ADMISSION and not (each.on and each.on >= ends)
        ]
        steps = [count for day, count in self.steps if day < ends][-STEP_DAYS:]
        personal = {
            "age": patient.age_on(self.admitted_on or patient.date_of(patient.created_at)),
            "sex": patient.sex or None,
            "education_years": patient.education_years,
            "daily_steps": fmean(steps) if steps else None,
        }
        known = {code: value for code, value in personal.items() if value is not None}
        return with_derived(known | _first(in_time), {})

    @cached_property
    def readmitted_on(self) -> date:
        left = min((each.on for each in self.taken if each.on and each.phase == DISCHARGE), default=date.max)
        return min(
            (each.on for each in self.taken if each.on and each.phase == ADMISSION and each.on > left),
            default=date.max,
        )

    def later(self, phase: str) -> dict[str, Any]:
        """Steps have no phase: they are the first worn days after the baseline."""
        admitted, ends, baseline = self.admitted_on or date.min, self.baseline_ends, self.baseline
        values = _first(
            [
                each
                for each in self.taken
                if each.phase == phase and admitted <= (each.on or ends) < self.readmitted_on
            ]
        )
        if len(steps := [count for day, count in self.steps if day >= ends][:STEP_DAYS]) == STEP_DAYS:
            values["daily_steps"] = fmean(steps)
        standing = {code: baseline[code] for code in STANDING if code in baseline}
        # What follows from admission alone, such as its BMI, is no answer.
        old = set() if values.keys() & STANDING else with_derived({}, standing).keys() - values.keys()
        return {code: value for code, value in with_derived(values, standing).items() if code not in old}


def stays_of(patients: QuerySet[Patient]) -> Iterator[Stay]:
    """Of those who have any measurement or steps, in order of admission."""
    everyone = list(patients.order_by("created_at", "id"))
    for start in range(0, len(everyone), BATCH):
        batch = everyone[start : start + BATCH]
        taken: dict[UUID, list[Taken]] = defaultdict(list)
        steps: dict[UUID, list[tuple[date, int]]] = defaultdict(list)
        rows = Measurement.unscoped.filter(patient__in=batch)
        for patient_id, *rest in rows.values_list("patient", "measure", "phase", "taken_on", "value"):
            taken[patient_id].append(Taken(*rest))  # type: ignore[arg-type]
        days = StepDay.unscoped.filter(patient__in=batch, worn=True).order_by("date")
        for patient_id, day, count in days.values_list("patient", "date", "steps"):
            steps[patient_id].append((day, count))
        for patient in batch:
            if patient.id in taken or patient.id in steps:
                in_order = sorted(taken[patient.id], key=lambda each: each.on or date.max)
                yield Stay(patient, in_order, steps[patient.id])


def _first(taken: Sequence[Taken]) -> dict[str, Any]:
    return {each.measure: each.value for each in reversed(taken)}
