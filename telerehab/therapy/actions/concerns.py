from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from telerehab.clinics import audit
from telerehab.clinics.models import Actor
from telerehab.therapy.models import Concern

SNOOZE = timedelta(days=3)


def acknowledge(*, actor: Actor, concern: Concern) -> None:
    """It stays off the worklist until it happens anew."""
    _set_aside(actor, "concern.acknowledged", concern, acknowledged=True)


def snooze(*, actor: Actor, concern: Concern) -> None:
    _set_aside(actor, "concern.snoozed", concern, snoozed_until=timezone.now() + SNOOZE)


def restore(*, actor: Actor, concern: Concern) -> None:
    _set_aside(actor, "concern.restored", concern, acknowledged=False, snoozed_until=None)


@transaction.atomic
def _set_aside(actor: Actor, action: str, concern: Concern, **changes: object) -> None:
    if Concern.unscoped.filter(id=concern.id).update(**changes):
        audit.record(actor, action, concern, kind=concern.code)
