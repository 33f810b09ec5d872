"""Asking for work. Call these inside the transaction that makes the work necessary."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from telerehab import sql
from telerehab.outbox.models import ROUTES, Job, Kind
from telerehab.outbox.wake import wake

BATCH = 500

_gathered: ContextVar[dict[tuple[Kind, UUID], set[UUID]] | None] = ContextVar("gathered", default=None)


def request(kind: Kind, clinic_id: UUID, subject: UUID | None = None) -> None:
    """The subject is the clinic itself unless another is given."""
    if (gathered := _gathered.get()) is None:
        _request(kind, clinic_id, subject or clinic_id, urgent=True)
    else:
        gathered[kind, clinic_id].add(subject or clinic_id)


def request_in_background(kind: Kind, clinic_id: UUID, subjects: Iterable[UUID]) -> None:
    """These run when nothing urgent waits."""
    ordered = sorted(set(subjects))  # so that two such requests lock their rows in one order
    for start in range(0, len(ordered), BATCH):
        with transaction.atomic():
            for subject in ordered[start : start + BATCH]:
                _request(kind, clinic_id, subject, urgent=False)


@contextmanager
def requesting_once() -> Iterator[None]:
    """Holds requests back to the end of a long transaction, which then locks no job that a worker needs."""
    gathered: dict[tuple[Kind, UUID], set[UUID]] = defaultdict(set)
    token = _gathered.set(gathered)
    try:
        yield
    finally:
        _gathered.reset(token)
    for kind, clinic_id in sorted(gathered, key=lambda each: list(Kind).index(each[0])):
        request_in_background(kind, clinic_id, gathered[kind, clinic_id])


def is_awaited(kind: Kind, subject: UUID) -> bool:
    """Whether an urgent request has yet to be met."""
    return Job.unscoped.filter(kind=kind, subject=subject, urgent=True).exists()


def unfinished(clinic_id: UUID) -> QuerySet[Job]:
    return Job.unscoped.filter(clinic_id=clinic_id, owed_since__isnull=False)


def retry_parked(clinic_id: UUID) -> int:
    return unfinished(clinic_id).filter(due_at=None).update(due_at=timezone.now(), attempts=0)


def _request(kind: Kind, clinic_id: UUID, subject: UUID, *, urgent: bool) -> None:
    route, now = ROUTES[kind], timezone.now()
    newly_owed = sql.request_job(
        kind=kind.value,
        queue=route.queue.value,
        clinic_id=clinic_id,
        subject=subject,
        urgent=urgent,
        now=now,
        due=now + route.quiet,
        overdue=now - route.patience,
    )
    if newly_owed and not route.quiet:  # otherwise a worker has been woken already, or the next tick does it
        transaction.on_commit(partial(wake, route.queue.value))
