"""Asking for work. Call these inside the transaction that makes the work necessary."""

from collections.abc import Iterable
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import DateTimeField, ExpressionWrapper, F, QuerySet, Value
from django.db.models.functions import Coalesce, Least
from django.utils import timezone

from telerehab.outbox.models import ROUTES, Job, Kind
from telerehab.outbox.wake import wake

BATCH = 500


def request(kind: Kind, clinic_id: UUID, subject: UUID | None = None) -> None:
    """The subject is the clinic itself unless a patient is given."""
    _request(kind, clinic_id, [subject or clinic_id], urgent=True)


def request_in_background(kind: Kind, clinic_id: UUID, subjects: Iterable[UUID]) -> None:
    """These run when nothing urgent waits. For many subjects, call it outside a transaction."""
    ordered = sorted(subjects)
    for start in range(0, len(ordered), BATCH):
        batch = ordered[start : start + BATCH]
        with transaction.atomic():
            # An UPDATE locks rows in any order, so two of them could deadlock.
            list(Job.unscoped.filter(kind=kind, subject__in=batch).order_by("subject").select_for_update())
            _request(kind, clinic_id, batch, urgent=False)


def is_awaited(kind: Kind, subject: UUID) -> bool:
    """Whether an urgent request has yet to be met."""
    return Job.unscoped.filter(kind=kind, subject=subject, urgent=True).exists()


def unfinished(clinic_id: UUID) -> QuerySet[Job]:
    return Job.unscoped.filter(clinic_id=clinic_id, owed_since__isnull=False)


def retry_parked(clinic_id: UUID) -> int:
    return unfinished(clinic_id).filter(due_at=None).update(due_at=timezone.now(), attempts=0)


def _request(kind: Kind, clinic_id: UUID, subjects: list[UUID], *, urgent: bool) -> None:
    route, now = ROUTES[kind], timezone.now()
    owed_since = Coalesce("owed_since", Value(now))
    deadline = ExpressionWrapper(owed_since + route.patience, DateTimeField())
    raise_count = partial(
        Job.unscoped.filter(kind=kind, subject__in=subjects).update,
        requested=F("requested") + 1,
        urgent=urgent or F("urgent"),
        owed_since=owed_since,
        due_at=Least(deadline, Value(now + route.quiet)) if route.quiet else owed_since,
    )
    if raise_count() < len(subjects):
        jobs = [Job(kind=kind, subject=each, clinic_id=clinic_id, queue=route.queue) for each in subjects]
        Job.unscoped.bulk_create(jobs, ignore_conflicts=True)
        raise_count()
    if not route.quiet:
        transaction.on_commit(partial(wake, route.queue.value))
