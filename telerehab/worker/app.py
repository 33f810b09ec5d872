"""The Celery application of workers and beat: `celery -A telerehab.worker.app`."""

import warnings
from contextlib import suppress
from typing import Any

import django
from celery import beat
from celery.exceptions import SecurityWarning
from django.db import close_old_connections

from telerehab.celery import DRAIN, app

django.setup()
warnings.simplefilter("ignore", SecurityWarning)  # about running as root, which `serve` says once

from telerehab.clinics.actions import begin_night  # noqa: E402
from telerehab.clinics.models import Clinic  # noqa: E402
from telerehab.outbox.models import Queue  # noqa: E402
from telerehab.outbox.pulse import show_life  # noqa: E402

# Ticks pile up while a worker is busy, and training can take hours.
TICK_SECONDS = {Queue.PLANNING: 2, Queue.LEARNING: 2, Queue.TRAINING: 10}
NIGHT_CHECK_SECONDS = 10


@app.task(name=DRAIN)
def drain(queue: str) -> None:
    from telerehab.worker import runner  # here, so that beat does not load scikit-learn

    close_old_connections()
    runner.drain(queue)


@app.task(name="telerehab.begin_nights")
def begin_nights() -> None:
    close_old_connections()
    for clinic in Clinic.unscoped.all():
        if clinic.last_night < clinic.tonight():
            begin_night(clinic=clinic)


class Scheduler(beat.Scheduler):
    """Keeps no file for a kill to corrupt: the database knows what is owed."""

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        # The workers report a lost broker. A stack trace for every tick would bury that.
        with suppress(beat.SchedulingError):
            self.apply_async(entry, producer=producer, advance=False)
            show_life()


app.conf.beat_scheduler = f"{__name__}:Scheduler"
app.conf.beat_schedule = {
    "nights": {
        "task": begin_nights.name,
        "schedule": NIGHT_CHECK_SECONDS,
        "options": {"queue": Queue.PLANNING.value},
    },
    **{
        queue: {
            "task": DRAIN,
            "args": [queue],
            "schedule": TICK_SECONDS[Queue(queue)],
            "options": {"queue": queue},
        }
        for queue in Queue.values
    },
}
