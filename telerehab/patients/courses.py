"""The assessments that a clinic's learning may use."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from telerehab.patients.models import Assessment, Patient


class Assessed(NamedTuple):
    latest_pre: Assessment
    pair: tuple[Assessment, Assessment] | None  # the latest POST, after the PRE that it follows


def assessed(assessments: Iterable[Assessment]) -> Assessed | None:
    """Pairs up one patient's assessments. None without a PRE."""
    pre, pair = None, None
    for assessment in sorted(assessments, key=lambda each: (each.taken_on, each.created_at)):
        if assessment.phase == Assessment.Phase.PRE:
            if pair and pair[0].taken_on == assessment.taken_on:  # a correction, entered after the POST
                pair = assessment, pair[1]
            pre = assessment
        elif pre:
            pair = pre, assessment
    return Assessed(pre, pair) if pre else None


def consenting(clinic_id: UUID) -> QuerySet[Patient]:
    return Patient.of(clinic_id).filter(consents_to_learning=True)


def assessed_among(patients: QuerySet[Patient]) -> Iterator[Assessed]:
    """In order of admission, so that the same history always gives the same folds."""
    rows = Assessment.unscoped.filter(patient__in=patients).select_related("patient")
    in_order = rows.order_by("patient__created_at", "patient_id").iterator()
    for _, own in itertools.groupby(in_order, lambda each: each.patient_id):
        if found := assessed(own):
            yield found
