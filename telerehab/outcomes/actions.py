from django.db import transaction

from telerehab.clinics import audit
from telerehab.clinics.audit import Actor
from telerehab.clinics.models import Clinic
from telerehab.outbox import actions as outbox
from telerehab.outbox.models import Kind


@transaction.atomic
def retrain_now(*, actor: Actor, clinic: Clinic) -> None:
    audit.record(actor, "retraining.requested", clinic)
    outbox.request(Kind.RETRAIN, clinic.id)
