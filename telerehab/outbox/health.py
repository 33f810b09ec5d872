"""How far behind each queue is."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone

from telerehab.outbox.models import Job, Queue

LATE_AFTER = {
    Queue.PLANNING: timedelta(minutes=5),
    Queue.LEARNING: timedelta(hours=1),
    Queue.TRAINING: timedelta(hours=12),
}


class Backlog(NamedTuple):
    queue: Queue
    waiting: int
    parked: int
    oldest_seconds: float

    @property
    def is_late(self) -> bool:
        return self.oldest_seconds > LATE_AFTER[self.queue].total_seconds()


def backlog(owed: QuerySet[Job]) -> list[Backlog]:
    parked, now = Q(due_at=None), timezone.now()
    rows = owed.values_list("queue").annotate(
        waiting=Count("id", filter=~parked),
        parked=Count("id", filter=parked),
        oldest=Min("owed_since", filter=~parked),
    )
    found = {
        queue: (waiting, stuck, (now - (oldest or now)).total_seconds())
        for queue, waiting, stuck, oldest in rows
    }
    return [Backlog(queue, *found.get(queue, (0, 0, 0))) for queue in Queue]
