"""The audit trail. An action adds its entry in the transaction of its change."""

from typing import Any

from django.utils import timezone

from telerehab import sql
from telerehab.clinics.models import Actor, Clinic, Record

WORKER = Actor("worker")
COMMAND = Actor("command")


def record(actor: Actor, action: str, subject: Clinic | Record, **detail: Any) -> None:
    sql.add_audit_entry(
        created_at=timezone.now(),
        clinic_id=subject.id if isinstance(subject, Clinic) else subject.clinic_id,
        actor_kind=actor.kind,
        actor_id=actor.id,
        action=action,
        subject_id=subject.id,
        patient_id=getattr(subject, "patient_id", None),
        detail=detail,
    )
