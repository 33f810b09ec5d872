"""The assessments that a clinic's learning may use."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from uuid import UUID

from telerehab.patients.models import Assessment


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


def consenting(clinic_id: UUID) -> Iterator[Assessed]:
    rows = Assessment.of(clinic_id).filter(patient__consents_to_learning=True).select_related("patient")
    for _, own in itertools.groupby(rows.order_by("patient_id").iterator(), lambda each: each.patient_id):
        if found := assessed(own):
            yield found
