import itertools
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max

from telerehab.clinics import actions as clinics
from telerehab.clinics import audit, tokens
from telerehab.clinics.models import Actor, Clinic, Staff
from telerehab.clinics.rules import Conflict, assign, save_valid
from telerehab.outbox import actions as outbox
from telerehab.outbox.models import Kind
from telerehab.patients.models import Assessment, Device, Norm, Note, Patient
from telerehab.patients.scoring import normalise

REFERENCE_TAKEN = {"reference": "The clinic already has a patient with this reference."}


def lock(patient_id: UUID) -> Patient:
    """Reads the patient afresh. Whatever changes a patient's rows takes this lock first."""
    # A plain FOR UPDATE would also block inserts of rows that point to the patient.
    return Patient.unscoped.select_for_update(no_key=True).get(id=patient_id)


@transaction.atomic
def add_patient(*, actor: Actor, clinic: Clinic, **details: Any) -> Patient:
    patient = Patient(clinic=clinic, **{"time_zone": clinic.time_zone, **details})
    save_valid(patient, taken=REFERENCE_TAKEN)
    audit.record(actor, "patient.added", patient, consents_to_learning=patient.consents_to_learning)
    return patient


@transaction.atomic
def change_patient(*, actor: Actor, patient: Patient, **changes: Any) -> Patient:
    patient = lock(patient.id)
    consented = patient.consents_to_learning
    assign(patient, changes)
    save_valid(patient, taken=REFERENCE_TAKEN)
    audit.record(actor, "patient.changed", patient, fields=sorted(changes))
    outbox.request(Kind.REPLAN, patient.clinic_id, patient.id)
    outbox.request(Kind.PREDICT, patient.clinic_id, patient.id)
    if patient.consents_to_learning != consented:
        audit.record(actor, "consent.given" if patient.consents_to_learning else "consent.withdrawn", patient)
        clinics.relearn(patient.clinic_id, withdrawn=consented)
    return patient


@transaction.atomic
def record_assessment(
    *,
    actor: Actor,
    patient: Patient,
    phase: str,
    taken_on: date,
    impairment: Mapping[str, int] | None = None,
    scores: Mapping[str, float] | None = None,
) -> Assessment:
    """Where a subfunction has both test scores and a direct rating, the therapist's rating stands."""
    patient = lock(patient.id)
    if not impairment and not scores:
        raise ValidationError({"impairment": "Rate at least one subfunction, or give test scores."})
    patient.require_past(taken_on=taken_on)
    first_pre = patient.assessments.filter(phase=Assessment.Phase.PRE).first()
    if phase == Assessment.Phase.POST and first_pre and taken_on < first_pre.taken_on:
        raise ValidationError(
            {"taken_on": f"This date is before the PRE assessment of {first_pre.taken_on}."}
        )
    z_scores, ratings = normalise(patient, scores or {}, taken_on)
    assessment = Assessment(
        clinic_id=patient.clinic_id,
        patient=patient,
        phase=phase,
        taken_on=taken_on,
        impairment={**ratings, **(impairment or {})},
        rated=sorted(impairment or {}),
        scores=scores or {},
        z_scores=z_scores,
    )
    save_valid(assessment)
    audit.record(actor, "assessment.recorded", assessment, phase=phase)
    outbox.request(Kind.REPLAN, patient.clinic_id, patient.id)
    outbox.request(Kind.RECLUSTER, patient.clinic_id)
    return assessment


@transaction.atomic
def remove_assessment(*, actor: Actor, assessment: Assessment) -> None:
    """For one that was entered by mistake."""
    patient = lock(assessment.patient_id)
    if (
        assessment.phase == Assessment.Phase.PRE
        and patient.treatments.filter(created_at__gte=assessment.created_at).exists()
    ):
        raise Conflict(
            {"assessment": "A treatment has started since this PRE assessment. Correct it instead."}
        )
    audit.record(actor, "assessment.removed", assessment, phase=assessment.phase)
    assessment.delete()
    outbox.request(Kind.REPLAN, patient.clinic_id, patient.id)
    outbox.request(Kind.RECLUSTER, patient.clinic_id)


@transaction.atomic
def add_note(*, actor: Actor, patient: Patient, author: Staff, text: str) -> Note:
    note = Note(clinic_id=patient.clinic_id, patient=patient, author=author, text=text)
    save_valid(note)
    audit.record(actor, "note.added", note)
    return note


@transaction.atomic
def add_device(*, actor: Actor, patient: Patient, name: str) -> tuple[Device, str]:
    lock(patient.id)
    device = Device(clinic_id=patient.clinic_id, patient=patient, name=name)
    return device, tokens.issue(actor=actor, credential=device)


@transaction.atomic
def set_norms(
    *, actor: Actor, clinic: Clinic, test: str, bands: Sequence[Mapping[str, Any]], after: int | None = None
) -> list[Norm]:
    """Replaces one test's norms. Assessments already recorded keep their ratings.

    `after` is the highest id among the bands that were edited, or 0 for a new test.
    """
    clinics.lock(clinic)
    if not test.isprintable():
        raise ValidationError({"test": "The name holds a character that cannot be printed."})
    old = Norm.of(clinic.id).filter(test=test)
    if after not in (None, old.aggregate(last=Max("id", default=0))["last"]):
        raise Conflict(
            {"test": "Someone has set this test's norms already. Open it again from the settings."}
        )
    if after == 0 and not bands:
        raise ValidationError({"bands": "Give at least one band its mean and SD."})
    old.delete()
    norms = [Norm(clinic=clinic, test=test, **band) for band in bands]
    for norm in norms:
        save_valid(norm)
    if len({norm.higher_is_better for norm in norms}) > 1:
        raise ValidationError({"higher_is_better": "All the bands of a test must agree on it."})
    for (first, one), (second, other) in itertools.combinations(enumerate(norms, 1), 2):
        if one.overlaps(other):
            raise ValidationError({"bands": f"Bands {first} and {second} overlap."})
    audit.record(actor, "norms.set", clinic, test=test, bands=len(norms))
    return norms
