"""What workers do for outcomes: train each night, and keep predictions current."""

import hashlib
import json
from uuid import UUID

from django.db import transaction

from planner.profiles import improved
from predictors import improvement
from telerehab.clinics import audit
from telerehab.outbox import actions as outbox
from telerehab.outbox.leases import Lease
from telerehab.outbox.models import Kind
from telerehab.outcomes import cognition
from telerehab.outcomes.models import ModelVersion, Prediction
from telerehab.patients.courses import assessed, consenting
from telerehab.patients.models import Patient


def retrain(lease: Lease) -> None:
    clinic_id = lease.job.clinic_id
    rows, labels = [], []
    for pre, post in [each.pair for each in consenting(clinic_id) if each.pair]:
        label, block = (
            improved(pre.impairment, post.impairment),
            cognition.first_block(pre, before=post.taken_on),
        )
        if label is not None and block:
            rows.append(cognition.predictors(pre, block))
            labels.append(label)
    digest = hashlib.sha256(json.dumps([rows, labels]).encode()).hexdigest()
    latest = _latest(clinic_id)
    if latest is None or latest.data_digest != digest:
        training = improvement.train(rows, labels)
        with transaction.atomic():
            version = ModelVersion.unscoped.create(
                clinic_id=clinic_id,
                outcome=cognition.OUTCOME,
                number=latest.number + 1 if latest else 1,
                data_digest=digest,
                model=training.model.to_json() if training.model else None,
                validation=training.validation,
                useful=training.useful,
                reason=training.reason,
            )
            audit.record(audit.WORKER, "model.trained", version, number=version.number)
    outbox.request_in_background(Kind.PREDICT, clinic_id, Patient.of(clinic_id).values_list("id", flat=True))


def predict(lease: Lease) -> None:
    patient = Patient.of(lease.job.clinic_id).get(id=lease.job.subject)
    version, found = _latest(patient.clinic_id), assessed(patient.assessments.all())
    prediction = None
    # A patient whose POST is in has an answer, and may be among the model's training rows.
    awaits_post = found and not (found.pair and found.pair[0] == found.latest_pre)
    if (
        version
        and version.useful
        and found
        and awaits_post
        and (block := cognition.first_block(found.latest_pre))
    ):
        chance = improvement.Model.from_json(version.model).chance(
            cognition.predictors(found.latest_pre, block)
        )
        prediction = version.id, chance
    if prediction == patient.predictions.values_list("model_version", "probability").first():
        return
    with transaction.atomic():
        patient.predictions.all().delete()
        if prediction:
            Prediction.unscoped.create(
                clinic_id=patient.clinic_id,
                patient=patient,
                outcome=cognition.OUTCOME,
                model_version_id=prediction[0],
                probability=prediction[1],
            )
        audit.record(audit.WORKER, "predictions.refreshed", patient)


def _latest(clinic_id: UUID) -> ModelVersion | None:
    return ModelVersion.of(clinic_id).filter(outcome=cognition.OUTCOME).order_by("number").last()
