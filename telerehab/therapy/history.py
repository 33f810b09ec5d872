"""One patient's results, as the planner takes them."""

from planner.difficulty import Execution
from telerehab.catalog.models import definition
from telerehab.patients.models import Patient
from telerehab.therapy.models import Result, Treatment


def executions_of(patient: Patient, treatment: Treatment | None = None) -> list[Execution]:
    """In the order played, which does not depend on the order of arrival."""
    results = (
        Result.scored(patient.clinic_id).filter(patient=patient).order_by("played_at", "started_at", "uid")
    )
    rows = results.values_list(
        "task_version", "configuration", "correct", "incorrect", "omitted", "played_at",
        "item__session__treatment", "item__session__number",
    )  # fmt: skip
    return [
        Execution(
            task=definition(version),
            configuration=configuration,
            correct=correct,
            total=correct + incorrect + omitted,
            at=played_at,
            session=number if treatment and treatment_id == treatment.id else None,
        )
        for version, configuration, correct, incorrect, omitted, played_at, treatment_id, number in rows
    ]
