"""Pairing a device by a short code, so that a patient with amnesia needs no password."""

from datetime import timedelta
from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import get_random_string, salted_hmac

from telerehab.clinics import audit, tokens
from telerehab.clinics.models import Actor
from telerehab.patients.actions import lock
from telerehab.patients.models import Device, Pairing, Patient

ALPHABET = "ACDEFHJKMNPRTWXY3479"  # no two look alike
LENGTH = 9
LIFE = timedelta(hours=48)


@transaction.atomic
def issue_code(*, actor: Actor, patient: Patient) -> tuple[Pairing, str]:
    """Returns the code as it is shown. It replaces any that the patient has not used."""
    lock(patient.id).pairings.all().delete()
    code = get_random_string(LENGTH, ALPHABET)
    pairing = patient.pairings.create(
        clinic_id=patient.clinic_id, digest=_digest(code), expires_at=timezone.now() + LIFE
    )
    audit.record(actor, "pairing.issued", pairing)
    return pairing, "-".join(code[start : start + 3] for start in range(0, LENGTH, 3))


@transaction.atomic
def redeem(*, code: str, name: str, attempt: UUID | None = None) -> tuple[Device, str]:
    """A code pairs one device. If the reply is lost, the same `attempt` gets that device a new token."""
    valid = Pairing.unscoped.filter(digest=_digest(code), expires_at__gt=timezone.now())
    if found := valid.first():
        lock(found.patient_id)
    pairing, proof = valid.first(), tokens.digest(str(attempt or uuid4()))
    if pairing is None or (pairing.device and (pairing.attempt != proof or pairing.device.revoked_at)):
        raise ValidationError({"code": "This code is unknown, used or expired. Ask for a new one."})
    device = pairing.device or Device(clinic_id=pairing.clinic_id, patient_id=pairing.patient_id, name=name)
    token = tokens.issue(actor=Actor("device", device.id), credential=device)
    valid.update(device=device, attempt=proof)
    return device, token


def _digest(code: str) -> str:
    # Keyed, because a code is short enough to be found from a plain hash.
    plain = "".join(filter(str.isalnum, code)).upper()
    return salted_hmac("pairing", plain, algorithm="sha256").hexdigest()
