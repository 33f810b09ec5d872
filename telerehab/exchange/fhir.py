"""One patient as a FHIR R4 Bundle, for the hospital's record system."""

from collections.abc import Iterator
from datetime import date
from typing import Any
from uuid import UUID, uuid5

from django.utils import timezone

from telerehab.catalog.models import task_names
from telerehab.clinics.words import SUBFUNCTION_NAMES
from telerehab.exchange.kinds.results import parameters_as_text
from telerehab.measures.models import Measure
from telerehab.outcomes.models import Outcome, Prediction
from telerehab.patients.models import Patient
from telerehab.therapy.models import Result, Treatment
from telerehab.therapy.progress import Progress, progress_of, with_items

Resource = dict[str, Any]

LOINC, UCUM = "http://loinc.org", "http://unitsofmeasure.org"
STEPS_IN_A_DAY = "41950-7"
UCUM_UNITS = {each.unit for each in Measure.built_in().values() if each.unit} | {
    "s",
    "min",
    "h",
    "a",
    "mm",
    "g",
}
PLAN_STATUS = {"active": "active", "paused": "on-hold", "completed": "completed", "discharged": "revoked"}


def bundle_of(patient: Patient) -> Resource:
    names = task_names(patient.clinic_id)
    about_them = [
        *_measurements(patient),
        *_steps(patient),
        *_assessments(patient),
        *_results(patient, names),
        *(_care_plan(each, names) for each in patient.treatments.order_by("created_at")),
        *_risks(patient),
    ]
    subject = {"subject": {"reference": patient.id.urn}}
    resources = [_patient(patient), *(each | subject for each in about_them)]
    return {
        "resourceType": "Bundle",
        "type": "collection",
        "timestamp": timezone.now().isoformat(),
        "entry": [{"fullUrl": f"urn:uuid:{each['id']}", "resource": _filled(each)} for each in resources],
    }


def _patient(patient: Patient) -> Resource:
    return _resource(
        "Patient",
        patient.id,
        identifier=[{"system": patient.clinic_id.urn, "value": patient.reference}],
        name=[{"text": patient.name}],
        gender=patient.sex,
        birthDate=patient.birth_date,
    )


def _measurements(patient: Patient) -> Iterator[Resource]:
    measures = Measure.registry(patient.clinic_id)
    for each in patient.measurements.order_by("created_at", "measure"):
        measure = measures[each.measure]
        value = (
            {"valueCodeableConcept": {"text": each.value}}
            if measure.levels
            else {"valueQuantity": _quantity(each.value, measure.unit)}
        )
        code = _code("measure", measure.code, measure.name, measure.loinc)
        yield _observation(each.id, code, each.taken_on, note=[{"text": f"Phase: {each.phase}"}], **value)


def _steps(patient: Patient) -> Iterator[Resource]:
    code = _code("measure", "steps", "Steps in a day", STEPS_IN_A_DAY)
    for day in patient.step_days.filter(worn=True).order_by("date"):
        count = {"value": day.steps, "unit": "steps/day", "system": UCUM, "code": "/d"}
        yield _observation(uuid5(patient.id, f"steps {day.date}"), code, day.date, valueQuantity=count)


def _assessments(patient: Patient) -> Iterator[Resource]:
    for each in patient.standing_assessments():
        ratings = [
            {
                "code": _code("impairment", name, f"{SUBFUNCTION_NAMES[name]}, impairment from 0 to 4"),
                "valueInteger": rating,
            }
            for name, rating in each.impairment.items()
        ]
        scores = [
            {"code": {"text": test}, "valueQuantity": {"value": score}} for test, score in each.scores.items()
        ]
        code = _code("assessment", each.phase, f"Cognitive assessment, {each.phase.upper()}")
        yield _observation(each.id, code, each.taken_on, component=ratings + scores)


def _results(patient: Patient, names: dict[str, str]) -> Iterator[Resource]:
    for each in Result.scored_by(patient.id).order_by("played_at", "id"):
        yield _observation(
            uuid5(patient.id, f"result {each.uid}"),
            _code("task", each.task.slug, f"{names[each.task.slug]}, percent correct"),
            each.played_at,
            valueQuantity=_quantity(each.score, "%"),
            note=[{"text": parameters_as_text(each.task_version_id, each.configuration)}],
        )


def _care_plan(treatment: Treatment, names: dict[str, str]) -> Resource:
    def activity(each: Progress) -> Resource:
        if treatment.is_open and not each.finished:
            status = "in-progress" if each.begun else "scheduled"
        else:
            status = "completed" if each.begun else "cancelled"
        day = each.played_on or each.scheduled_on
        detail = {
            "status": status,
            "scheduledPeriod": {"start": day, "end": day},
            "description": f"Session {each.session.number}: "
            + ", ".join(names[item.task.slug] for item in each.items),
        }
        return {"detail": detail}

    released = with_items([each for each in progress_of(treatment) if each.session.approved])
    return _resource(
        "CarePlan",
        treatment.id,
        status=PLAN_STATUS[treatment.state],
        intent="plan",
        title="Cognitive rehabilitation at home",
        description=f"{treatment.session_count} sessions of {treatment.session_minutes} minutes, "
        f"{treatment.sessions_per_week} a week.",
        period={"start": treatment.starts_on},
        activity=list(map(activity, released)),
    )


def _risks(patient: Patient) -> Iterator[Resource]:
    outcomes = Outcome.registry(patient.clinic_id)
    for each in patient.predictions.order_by("outcome"):
        name = outcomes[each.outcome].name
        yield _resource(
            "RiskAssessment",
            each.id,
            status="final",
            code=_code("outcome", each.outcome, name),
            method={"text": f"Telerehab model, version {each.version_number}"},
            occurrenceDateTime=each.created_at,
            prediction=_chances(each, name),
            note=[{"text": "The model is uncertain of this patient." * each.uncertain}],
        )


def _chances(prediction: Prediction, name: str) -> list[Resource]:
    """FHIR gives a probability in percent."""
    if prediction.probabilities:
        return [
            {"outcome": {"text": f"{name}: {answer}"}, "probabilityDecimal": round(100 * chance, 1)}
            for answer, chance in prediction.probabilities.items()
        ]
    interval = (
        f"{name}: from {prediction.low:.4g} to {prediction.high:.4g}, most likely {prediction.value:.4g}"
    )
    return [{"outcome": {"text": interval}, "probabilityDecimal": 80}]


def _resource(kind: str, id: UUID, **elements: Any) -> Resource:
    return {"resourceType": kind, "id": str(id), **elements}


def _observation(id: UUID, code: Resource, when: date | None, **elements: Any) -> Resource:
    return _resource("Observation", id, status="final", code=code, effectiveDateTime=when, **elements)


def _code(system: str, code: str, text: str, loinc: str = "") -> Resource:
    standard = [{"system": LOINC, "code": loinc}] if loinc else []
    return {"coding": [*standard, {"system": f"urn:telerehab:{system}", "code": code}], "text": text}


def _quantity(value: float | None, unit: str) -> Resource:
    """A clinic may type any unit, so only those known to be UCUM are coded."""
    return {"value": value, "unit": unit} | ({"system": UCUM, "code": unit} if unit in UCUM_UNITS else {})


def _filled(element: Any) -> Any:
    """FHIR allows no null, and nothing empty."""
    empty: tuple[Any, ...] = (None, "", [], {})
    if isinstance(element, dict):
        return {name: kept for name, child in element.items() if (kept := _filled(child)) not in empty}
    if isinstance(element, list):
        return [kept for child in element if (kept := _filled(child)) not in empty]
    return element.isoformat() if isinstance(element, date) else element
