"""Bearer tokens for staff and devices."""

import hashlib
import secrets

from django.db import transaction
from django.utils import timezone

from telerehab.clinics import audit
from telerehab.clinics.models import Actor, Credential
from telerehab.clinics.rules import save_valid


def digest(token: str) -> str:
    # A token has 256 random bits, so a fast hash is enough.
    return hashlib.sha256(token.encode()).hexdigest()


@transaction.atomic
def issue(*, actor: Actor, credential: Credential) -> str:
    """Saves the credential and returns its token, which cannot be read again."""
    token = credential.PREFIX + secrets.token_urlsafe(32)
    credential.digest = digest(token)
    save_valid(credential)
    audit.record(actor, "token.issued", credential)
    return token


@transaction.atomic
def revoke(*, actor: Actor, credential: Credential) -> None:
    if credential.revoked_at is None:
        credential.revoked_at = timezone.now()
        credential.save(update_fields=["revoked_at"])
        audit.record(actor, "token.revoked", credential)
