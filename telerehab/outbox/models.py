from datetime import timedelta
from typing import NamedTuple

from django.db import models


class Queue(models.TextChoices):
    PLANNING = "planning"
    LEARNING = "learning"
    TRAINING = "training"


class Kind(models.TextChoices):
    REPLAN = "replan"
    PREDICT = "predict"
    REFRESH_PLANS = "refresh_plans"
    REFRESH_PREDICTIONS = "refresh_predictions"
    RECLUSTER = "recluster"
    RECALIBRATE = "recalibrate"
    EVALUATE = "evaluate"
    RETRAIN = "retrain"
    IMPORT = "import"
    TIDY = "tidy"
    SCRUB = "scrub"


class Route(NamedTuple):
    queue: Queue
    quiet: timedelta = timedelta(0)  # waits for this long a gap in the requests...
    patience: timedelta = timedelta(0)  # ...but no longer than this


_AFTER_A_BURST = timedelta(seconds=2), timedelta(seconds=30)
ROUTES = {
    Kind.REPLAN: Route(Queue.PLANNING),
    Kind.PREDICT: Route(Queue.LEARNING, *_AFTER_A_BURST),
    Kind.REFRESH_PLANS: Route(Queue.PLANNING, *_AFTER_A_BURST),
    Kind.REFRESH_PREDICTIONS: Route(Queue.LEARNING, *_AFTER_A_BURST),
    Kind.RECLUSTER: Route(Queue.LEARNING, *_AFTER_A_BURST),
    Kind.RECALIBRATE: Route(Queue.LEARNING),
    Kind.EVALUATE: Route(Queue.TRAINING),
    Kind.RETRAIN: Route(Queue.TRAINING),
    Kind.IMPORT: Route(Queue.LEARNING),
    Kind.SCRUB: Route(Queue.TRAINING, *_AFTER_A_BURST),
    Kind.TIDY: Route(Queue.LEARNING),
}


class Job(models.Model):
    """One row for each kind and subject, so that a burst of requests becomes one run."""

    kind = models.CharField(max_length=20, choices=Kind)
    subject = models.UUIDField()  # a patient, an import or a clinic
    clinic_id = models.UUIDField(db_index=True)
    queue = models.CharField(max_length=10, choices=Queue)

    requested = models.PositiveBigIntegerField(default=0)
    done = models.PositiveBigIntegerField(default=0)
    urgent = models.BooleanField(default=False)  # someone is waiting for it
    owed_since = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True)

    lease = models.UUIDField(null=True)
    leased_until = models.DateTimeField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    error = models.CharField(max_length=100, default="")  # its class alone: a message may quote a patient
    finished_at = models.DateTimeField(null=True)

    unscoped = models.Manager["Job"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["subject", "kind"], name="one_job_per_subject"),
            models.CheckConstraint(
                condition=models.Q(done__lte=models.F("requested")), name="done_was_requested"
            ),
        ]
        indexes = [
            models.Index(
                fields=["queue", "-urgent", "due_at"],
                condition=models.Q(due_at__isnull=False),
                name="due_jobs",
            )
        ]

    @property
    def state(self) -> str:
        if self.requested == self.done:
            return "done"
        if self.due_at is None:
            return "parked"
        return "running" if self.lease else "waiting"
