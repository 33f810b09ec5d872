from datetime import date
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F

from telerehab.clinics import audit, tokens
from telerehab.clinics.models import Actor, Clinic, Staff, StaffToken
from telerehab.clinics.rules import Conflict, assign, save_valid
from telerehab.outbox import actions as outbox
from telerehab.outbox.models import Kind

RELEARNING = (Kind.RECLUSTER, Kind.RECALIBRATE, Kind.EVALUATE, Kind.RETRAIN)
NAME_TAKEN = {"name": "A clinic with this name exists."}
EMAIL_TAKEN = {"email": "This email address already has an account."}


@transaction.atomic
def create_clinic(*, actor: Actor, name: str, time_zone: str = "UTC") -> Clinic:
    clinic = Clinic(name=name, time_zone=time_zone, last_night=date.min)
    save_valid(clinic, taken=NAME_TAKEN)
    clinic.last_night = clinic.tonight()
    clinic.save(update_fields=["last_night"])
    audit.record(actor, "clinic.created", clinic)
    return clinic


@transaction.atomic
def change_clinic(*, actor: Actor, clinic: Clinic, **changes: Any) -> Clinic:
    clinic = lock(clinic)
    assign(clinic, changes)
    # Jobs first: a new name locks the clinic against the writers that may be holding them.
    outbox.request(Kind.RECLUSTER, clinic.id)
    outbox.request(Kind.REFRESH_PLANS, clinic.id)
    save_valid(clinic, taken=NAME_TAKEN)
    audit.record(actor, "clinic.changed", clinic, **changes)
    return clinic


@transaction.atomic
def begin_night(*, clinic: Clinic) -> None:
    """Requests the nightly jobs, once a night however often and from however many workers it is called."""
    tonight = clinic.tonight()
    if Clinic.unscoped.filter(id=clinic.id, last_night__lt=tonight).update(last_night=tonight):
        audit.record(audit.WORKER, "clinic.night_begun", clinic, night=tonight.isoformat())
        for kind in (*RELEARNING, Kind.TIDY):
            outbox.request(kind, clinic.id)


def relearn(clinic_id: UUID, *, withdrawn: bool) -> None:
    """After a change of consent. Once it is withdrawn, each job deletes what was learned before."""
    if withdrawn:
        Clinic.unscoped.filter(id=clinic_id).update(withdrawals=F("withdrawals") + 1)
    for kind in RELEARNING:
        outbox.request(kind, clinic_id)


@transaction.atomic
def retry_jobs(*, actor: Actor, clinic: Clinic) -> None:
    audit.record(actor, "jobs.retried", clinic, jobs=outbox.retry_parked(clinic.id))


@transaction.atomic
def add_staff(*, actor: Actor, clinic: Clinic, email: str, **details: Any) -> Staff:
    staff = Staff(clinic=clinic, email=email.lower(), **details)
    staff.set_unusable_password()
    save_valid(staff, taken=EMAIL_TAKEN)
    audit.record(actor, "staff.added", staff, role=staff.role)
    return staff


@transaction.atomic
def change_staff(*, actor: Actor, staff: Staff, **changes: Any) -> Staff:
    lock(staff.clinic)
    staff.refresh_from_db()
    assign(staff, changes)
    staff.email = staff.email.lower()
    save_valid(staff, taken=EMAIL_TAKEN)
    if not Staff.of(staff.clinic_id).filter(role=Staff.Role.ADMINISTRATOR, is_active=True).exists():
        raise Conflict({"role": "A clinic needs an active administrator."})
    if not staff.is_active:
        sign_out_everywhere(staff)
    audit.record(actor, "staff.changed", staff, **changes)
    return staff


def sign_out_everywhere(staff: Staff) -> None:
    Staff.unscoped.filter(id=staff.id).update(sign_outs=F("sign_outs") + 1)
    staff.refresh_from_db(fields=["sign_outs"])


def issue_token(*, actor: Actor, staff: Staff, name: str) -> tuple[StaffToken, str]:
    credential = StaffToken(clinic_id=staff.clinic_id, staff=staff, name=name)
    return credential, tokens.issue(actor=actor, credential=credential)


def lock(clinic: Clinic) -> Clinic:
    """Reads the clinic afresh, and makes other changes to its set-up wait for this transaction."""
    return Clinic.unscoped.select_for_update(no_key=True).get(id=clinic.id)
