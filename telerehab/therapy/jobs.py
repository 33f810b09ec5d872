"""What workers do for therapy. Each computes outside a transaction, and saves in a short one."""

from django.db import transaction
from django.utils import timezone

from planner.sessions import BLOCK_LENGTH
from telerehab.clinics import audit
from telerehab.clinics.models import Clinic
from telerehab.outbox import actions as outbox
from telerehab.outbox.leases import Lease
from telerehab.outbox.models import Kind
from telerehab.patients.actions import lock
from telerehab.therapy import evaluating
from telerehab.therapy.calibrating import is_outgrown, next_calibration
from telerehab.therapy.concerns import update_concerns
from telerehab.therapy.models import Calibration, Clustering, Evaluation, Treatment
from telerehab.therapy.reclustering import next_clustering
from telerehab.therapy.replanning import Replan


def replan(lease: Lease) -> None:
    clinic_id, patient_id = lease.job.clinic_id, lease.job.subject
    treatments = Treatment.of(clinic_id).select_related("patient", "clinic")
    treatment = treatments.filter(patient=patient_id).order_by("created_at").last()
    pre = treatment.patient.latest_pre() if treatment and treatment.state in Treatment.OPEN else None
    plan = Replan(treatment, pre).worked_out() if treatment and pre else None
    with transaction.atomic():
        patient = lock(patient_id)
        lease.confirm()
        if plan:
            plan.save()
        update_concerns(patient, treatment, plan)
        if plan is None or len(plan.progress) - len(plan.unfinished) >= BLOCK_LENGTH:
            outbox.request(Kind.PREDICT, clinic_id, patient_id)
    if is_outgrown(clinic_id):
        outbox.request(Kind.RECALIBRATE, clinic_id)


def recalibrate(lease: Lease) -> None:
    clinic = Clinic.unscoped.get(id=lease.job.clinic_id)
    previous = Calibration.latest_of(clinic.id)
    new = next_calibration(clinic.id, previous)
    if previous is None and not new.results:
        return
    with transaction.atomic():
        if previous and previous.fitted == new.fitted:
            previous.results, previous.last_result = new.results, new.last_result
            previous.save(update_fields=["results", "last_result"])
            new = previous
        else:
            new.save()
            audit.record(audit.WORKER, "clinic.recalibrated", new, number=new.number)
            outbox.request(Kind.REFRESH_PLANS, clinic.id)
        Calibration.keep_only(new, clinic)


def refresh_plans(lease: Lease) -> None:
    running = Treatment.of(lease.job.clinic_id).filter(state__in=Treatment.OPEN)
    outbox.request_in_background(Kind.REPLAN, lease.job.clinic_id, running.values_list("patient", flat=True))


def recluster(lease: Lease) -> None:
    clinic = Clinic.unscoped.get(id=lease.job.subject)
    previous = Clustering.latest_of(clinic.id)
    new = next_clustering(clinic, previous)
    with transaction.atomic():
        if previous and (new.mixture, new.task_scores) == (previous.mixture, previous.task_scores):
            previous.sizes = new.sizes
            previous.save(update_fields=["sizes"])
            new = previous
        else:
            new.save()
            audit.record(audit.WORKER, "clinic.reclustered", new, number=new.number)
        Clustering.keep_only(new, clinic)
    drafting = Treatment.of(clinic.id).filter(
        state__in=Treatment.OPEN, blocks__number__gt=0, blocks__approved_at=None
    )
    outbox.request_in_background(Kind.REPLAN, clinic.id, set(drafting.values_list("patient", flat=True)))


def evaluate(lease: Lease) -> None:
    clinic_id = lease.job.clinic_id
    fresh = {"findings": evaluating.evaluate(clinic_id), "created_at": timezone.now()}
    Evaluation.unscoped.update_or_create(clinic_id=clinic_id, number=1, defaults=fresh)
