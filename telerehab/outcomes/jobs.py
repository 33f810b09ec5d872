"""What workers do for outcomes: train each night, and keep predictions current."""

from django.db import transaction

from telerehab.clinics import audit
from telerehab.clinics.actions import lock as lock_clinic
from telerehab.clinics.models import Clinic
from telerehab.outbox import actions as outbox
from telerehab.outbox.leases import Lease
from telerehab.outbox.models import Kind
from telerehab.outcomes.actions import put_in_service
from telerehab.outcomes.cases import cases_of
from telerehab.outcomes.models import ModelVersion, Outcome
from telerehab.outcomes.predicting import predictions_for
from telerehab.outcomes.standing import standings_of
from telerehab.outcomes.training import next_version
from telerehab.patients.actions import lock
from telerehab.patients.courses import consenting
from telerehab.patients.models import Patient

KEPT_MODELS = 10  # of each outcome, to roll back to; older versions keep only their validation


def retrain(lease: Lease) -> None:
    clinic = Clinic.unscoped.get(id=lease.job.clinic_id)
    standings = standings_of(clinic.id)
    cases = cases_of(consenting(clinic.id), [each.outcome for each in standings.values()])
    for code, standing in standings.items():
        version = next_version(clinic.id, standing, cases[code])
        with transaction.atomic():
            lock_clinic(clinic)
            if code in Outcome.registry(clinic.id):  # it may have been removed meanwhile
                _keep(clinic, code, version, version or standing.latest)


def refresh_predictions(lease: Lease) -> None:
    patients = Patient.of(lease.job.clinic_id).values_list("id", flat=True)
    outbox.request_in_background(Kind.PREDICT, lease.job.clinic_id, patients)


def predict(lease: Lease) -> None:
    patient = Patient.of(lease.job.clinic_id).get(id=lease.job.subject)
    before = set(patient.predictions.all())
    after = set(predictions_for(patient, before))
    if after != before:
        with transaction.atomic():
            lock(patient.id)
            lease.confirm()
            patient.predictions.exclude(id__in=[each.id for each in after]).delete()
            patient.predictions.bulk_create(after - before)
            audit.record(audit.WORKER, "predictions.refreshed", patient)


def _keep(clinic: Clinic, code: str, new: ModelVersion | None, current: ModelVersion | None) -> None:
    if new:
        new.save()
        audit.record(audit.WORKER, "model.trained", new, code=code, number=new.number)
    if ModelVersion.keep_only(current, clinic, outcome=code):
        outbox.request(Kind.SCRUB, clinic.id)
    put_in_service(clinic.id, code)
    kept = ModelVersion.brief(clinic.id).filter(outcome=code, in_service=False).exclude(format="")
    ModelVersion.unscoped.filter(id__in=kept.values("id")[KEPT_MODELS:]).update(fitted=None, format="")
