"""The audit trail. An action adds its entry in the transaction of its change."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.utils import timezone

from telerehab import sql
from telerehab.clinics.models import Actor, AuditEntry, Clinic, Record, Staff

WORKER = Actor("worker")
COMMAND = Actor("command")
READ = "patient.read"


def record(actor: Actor, action: str, subject: Clinic | Record, **detail: Any) -> None:
    clinic_id = subject.id if isinstance(subject, Clinic) else subject.clinic_id
    _add(actor, action, clinic_id, subject.id, getattr(subject, "patient_id", None), detail)


def record_reading(staff: Staff, rows: Iterable[Any], view: str) -> None:
    """Notes that these rows were shown, if they are patients'. A list of several is noted by its length."""
    shown = [each for each in rows if hasattr(type(each), "patient_id") and not isinstance(each, AuditEntry)]
    ids = list({each.patient_id for each in shown})
    if len(ids) == 1:
        _add(staff.actor, READ, staff.clinic_id, ids[0], ids[0], {"view": view})
    elif ids:
        record(staff.actor, "patients.listed", staff.clinic, view=view, patients=len(ids))


def _add(actor: Actor, action: str, clinic: UUID, subject: UUID, patient: UUID | None, detail: Any) -> None:
    sql.add_audit_entry(
        created_at=timezone.now(),
        clinic_id=clinic,
        actor_kind=actor.kind,
        actor_id=actor.id,
        action=action,
        subject_id=subject,
        patient_id=patient,
        detail=detail,
    )
