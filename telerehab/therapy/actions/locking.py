from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction

from telerehab.outbox import actions as outbox
from telerehab.outbox.models import Kind
from telerehab.patients.actions import lock
from telerehab.patients.models import Patient


@contextmanager
def changing_plan(patient_id: UUID) -> Iterator[Patient]:
    """A transaction for a change that a plan reads. Rows read before it must be read again."""
    with transaction.atomic():
        patient = lock(patient_id)
        yield patient
        outbox.request(Kind.REPLAN, patient.clinic_id, patient.id)
