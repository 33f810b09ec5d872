from datetime import timedelta

from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from telerehab.clinics import actions as clinics
from telerehab.clinics import audit
from telerehab.clinics.models import Actor, AuditEntry
from telerehab.exchange.actions import discard_unfinished
from telerehab.outbox import actions as outbox
from telerehab.outbox.models import Job, Kind
from telerehab.patients.actions import lock
from telerehab.patients.models import Patient
from telerehab.privacy.models import ErasedToken

NAMING_A_PATIENT = {"worklist", "_messages"}  # in a session: a search, and what is still to be shown


@transaction.atomic
def erase_patient(*, actor: Actor, patient: Patient, reference: str) -> None:
    """All that stays is the audit trail's account of who did what and when, under an id that names nobody."""
    patient = lock(patient.id)
    if reference != patient.reference:
        raise ValidationError({"reference": "This is not the patient's reference."})
    clinic_id = patient.clinic_id
    if patient.consents_to_learning:
        clinics.relearn(clinic_id, withdrawn=True)
    ErasedToken.unscoped.bulk_create(
        ErasedToken(clinic_id=clinic_id, digest=digest)
        for digest in patient.devices.values_list("digest", flat=True)
    )
    QuerySet(AuditEntry).filter(patient_id=patient.id).update(
        detail={}
    )  # the one change that an entry allows
    audit.record(actor, "patient.erased", patient)
    Job.unscoped.filter(subject=patient.id).delete()
    patient.delete()
    discard_unfinished(clinic_id, older_than=timedelta(0))  # any of those files may hold the patient
    _clear_sessions()
    outbox.request(Kind.SCRUB, clinic_id)


def _clear_sessions() -> None:
    for session in Session.objects.all():
        if (held := session.get_decoded()).keys() & NAMING_A_PATIENT:
            kept = {key: value for key, value in held.items() if key not in NAMING_A_PATIENT}
            Session.objects.filter(pk=session.pk).update(session_data=Session.objects.encode(kept))
