from django.db import transaction

from telerehab.clinics import audit
from telerehab.clinics.models import Actor, Clinic
from telerehab.outbox import actions as outbox
from telerehab.outbox.models import Kind


@transaction.atomic
def evaluate_now(*, actor: Actor, clinic: Clinic) -> None:
    audit.record(actor, "evaluation.requested", clinic)
    outbox.request(Kind.EVALUATE, clinic.id)
