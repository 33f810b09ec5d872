from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction

from telerehab.clinics import audit
from telerehab.clinics.actions import lock
from telerehab.clinics.models import Actor, Clinic
from telerehab.clinics.rules import Conflict, assign, save_valid
from telerehab.outbox import actions as outbox
from telerehab.outbox.models import Kind
from telerehab.outcomes.models import Choice, ModelVersion, Outcome, Prediction


@transaction.atomic
def retrain_now(*, actor: Actor, clinic: Clinic) -> None:
    audit.record(actor, "retraining.requested", clinic)
    outbox.request(Kind.RETRAIN, clinic.id)


@transaction.atomic
def declare_outcome(*, actor: Actor, clinic: Clinic, code: str, **declaration: Any) -> Outcome:
    """Adds one of the clinic's own, or replaces it. Models of the old declaration are served no more."""
    _drop(clinic, code)
    outcome = Outcome(clinic=clinic, code=code, **declaration)
    save_valid(outcome)
    audit.record(actor, "outcome.declared", outcome, code=code)
    put_in_service(clinic.id, code)
    outbox.request(Kind.RETRAIN, clinic.id)
    return outcome


@transaction.atomic
def remove_outcome(*, actor: Actor, clinic: Clinic, code: str) -> None:
    _drop(clinic, code)
    ModelVersion.of(clinic.id).filter(outcome=code).delete()
    Choice.of(clinic.id).filter(outcome=code).delete()
    audit.record(actor, "outcome.removed", clinic, code=code)


@transaction.atomic
def choose(*, actor: Actor, clinic: Clinic, outcome: Outcome, **changes: Any) -> None:
    """Sets the `method`, or the `held_version` to roll back to. Holding none follows the latest again."""
    lock(clinic)
    choice = Choice.made_for(clinic.id, outcome.code)
    assign(choice, changes)
    save_valid(choice)
    if number := changes.get("held_version"):
        held = ModelVersion.brief(clinic.id).filter(outcome=outcome.code, number=number).first()
        if not (held and held.can_serve(outcome)):
            raise ValidationError(
                {"held_version": "Give a useful version of this outcome that is still kept."}
            )
    audit.record(actor, "outcome.chosen", choice, code=outcome.code, **changes)
    put_in_service(clinic.id, outcome.code)
    if "method" in changes:
        outbox.request(Kind.RETRAIN, clinic.id)


def put_in_service(clinic_id: UUID, code: str) -> None:
    """Serves the held version, or else the latest that did not fail, if it can. Lock the clinic first."""
    outcome, choice = Outcome.registry(clinic_id)[code], Choice.made_for(clinic_id, code)
    versions = ModelVersion.brief(clinic_id).filter(outcome=code)
    held = versions.filter(number=choice.held_version).first() if choice.held_version else None
    if choice.held_version and not (held and held.can_serve(outcome)):
        held = choice.held_version = None
        choice.save()
    latest = held or versions.filter(failed=False).first()
    wanted = latest if latest and latest.can_serve(outcome) else None
    if wanted != versions.filter(in_service=True).first():
        versions.update(in_service=False)
        if wanted:
            versions.filter(id=wanted.id).update(in_service=True)
        outbox.request(Kind.REFRESH_PREDICTIONS, clinic_id)
    if wanted is None:
        Prediction.of(clinic_id).filter(outcome=code).delete()


def _drop(clinic: Clinic, code: str) -> None:
    lock(clinic)
    if code in Outcome.built_in():
        raise Conflict({"code": "This outcome is built in. Declare your own under another code."})
    Outcome.of(clinic.id).filter(code=code).delete()
