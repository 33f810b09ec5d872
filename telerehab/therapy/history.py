"""One patient's results, as the planner takes them."""

from django.db.models import Q

from planner.adaptive.abilities import RECENT_RUNS, Abilities
from planner.difficulty import Execution
from telerehab.catalog.models import definition
from telerehab.patients.models import Assessment
from telerehab.therapy.models import Calibration, Result

CURVE_RUNS = 1000


def executions_of(pre: Assessment) -> list[Execution]:
    """Those that count since a PRE assessment, in the order played, whatever the order of arrival."""
    patient = pre.patient
    results = Result.scored_by(patient.id)
    if treatment := patient.treatments.order_by("created_at").last():
        # A patient who is assessed and admitted again starts afresh: they may have had another injury.
        earlier = Q(item__session__treatment__created_at__lt=min(pre.created_at, treatment.created_at))
        results = results.exclude(earlier, item__isnull=False, played_at__lt=patient.span_of(pre.taken_on)[1])
    rows = results.order_by("played_at", "started_at", "uid").values_list(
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


def abilities_of(pre: Assessment, history: list[Execution], most: int = RECENT_RUNS) -> Abilities:
    """It reads this patient's results and the stored calibration, never the clinic's history."""
    return Abilities(pre.impairment, history, Calibration.in_force(pre.clinic_id), most)
