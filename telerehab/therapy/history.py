"""One patient's results, as the planner takes them."""

from django.db.models import Q

from planner.difficulty import Execution
from telerehab.catalog.models import definition
from telerehab.patients.models import Assessment
from telerehab.therapy.models import Result, Treatment


def executions_of(treatment: Treatment, pre: Assessment) -> list[Execution]:
    """In the order played, which does not depend on the order of arrival."""
    patient = treatment.patient
    # A patient who is assessed and admitted again starts afresh: they may have had another injury.
    outdated = Q(item__isnull=False, played_at__lt=patient.span_of(pre.taken_on)[1])
    outdated &= Q(item__session__treatment__created_at__lt=min(pre.created_at, treatment.created_at))
    results = Result.scored(patient.clinic_id).filter(patient=patient).exclude(outdated)
    results = results.order_by("played_at", "started_at", "uid")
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
            session=number if treatment_id == treatment.id else None,
        )
        for version, configuration, correct, incorrect, omitted, played_at, treatment_id, number in rows
    ]
