"""A worker's hold on a job. It lapses unless renewed, so a dead worker's job goes to another."""

import logging
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import Error, connection
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from telerehab.outbox.models import ROUTES, Job, Kind
from telerehab.outbox.pulse import show_life

logger = logging.getLogger(__name__)

TERM = timedelta(seconds=12)
RENEW_SECONDS = 3
MOST_ATTEMPTS = 5
_RELEASED = {"lease": None, "leased_until": None}


class Superseded(Exception):
    """The work was done on facts that have changed since, or another worker has the job."""


@dataclass(frozen=True)
class Lease:
    job: Job  # as it was when claimed

    @property
    def _held(self) -> QuerySet[Job]:
        return Job.unscoped.filter(pk=self.job.pk, lease=self.job.lease)

    def confirm(self) -> None:
        """Call it in the transaction that saves work which must not be stale."""
        if not self._held.filter(requested=self.job.requested).update(leased_until=timezone.now() + TERM):
            raise Superseded

    def finish(self) -> None:
        now = timezone.now()
        finished = {**_RELEASED, "done": self.job.requested, "attempts": 0, "error": "", "finished_at": now}
        current = self._held.filter(requested=self.job.requested)
        if not current.update(**finished, urgent=False, owed_since=None, due_at=None):
            self._held.update(**finished, owed_since=now, due_at=now + ROUTES[Kind(self.job.kind)].quiet)

    def give_back(self) -> None:
        """To the end of the queue, so that one busy patient cannot starve the others."""
        self._held.update(**_RELEASED, attempts=0, due_at=timezone.now())

    def fail(self, error: str) -> None:
        """Backs off, and in the end parks the job. A request made meanwhile still gets its try."""
        parked = self._held.filter(requested=self.job.requested, attempts__gte=MOST_ATTEMPTS)
        if not parked.update(**_RELEASED, error=error, due_at=None):
            pause = timedelta(seconds=2 ** min(self.job.attempts, MOST_ATTEMPTS))
            self._held.update(**_RELEASED, error=error, due_at=timezone.now() + pause)

    @contextmanager
    def renewed(self) -> Iterator[None]:
        over = threading.Event()

        def renew() -> None:
            while not over.wait(RENEW_SECONDS):
                show_life()
                with suppress(Error):  # the next try may find the database back
                    self._held.update(leased_until=timezone.now() + TERM)
                connection.close()

        threading.Thread(target=renew, daemon=True).start()
        try:
            yield
        finally:
            over.set()


def claim(queue: str, due_by: datetime | None = None) -> Lease | None:
    """Takes the queue's most pressing job that no living worker holds."""
    while True:
        now = timezone.now()
        free = Job.unscoped.filter(
            Q(lease=None) | Q(leased_until__lt=now), queue=queue, due_at__lte=due_by or now
        )
        if (job := free.order_by("-urgent", "due_at").first()) is None:
            return None
        unchanged = free.filter(pk=job.pk)
        if job.lease and job.attempts >= MOST_ATTEMPTS:
            logger.error("Job %s (%s) is parked: its workers keep dying.", job.pk, job.kind)
            unchanged.update(**_RELEASED, error="WorkerLost", due_at=None)
        elif unchanged.update(
            lease=(mine := uuid.uuid4()), leased_until=now + TERM, attempts=F("attempts") + 1
        ):
            job.refresh_from_db()
            if job.lease == mine:
                return Lease(job)
