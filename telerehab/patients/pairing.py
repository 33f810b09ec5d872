"""Pairing a device by a short code, so that a patient with amnesia needs no password."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import get_random_string, salted_hmac

from telerehab.clinics import audit
from telerehab.clinics.models import Actor
from telerehab.patients.actions import lock
from telerehab.patients.models import Pairing, Patient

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


def _digest(code: str) -> str:
    # Keyed, because a code is short enough to be found from a plain hash.
    plain = "".join(filter(str.isalnum, code)).upper()
    return salted_hmac("pairing", plain, algorithm="sha256").hexdigest()
