"""The Celery application of workers and beat: `celery -A telerehab.worker.app`."""

import django
from django.db import close_old_connections

from telerehab.celery import DRAIN, app

django.setup()

from telerehab.clinics.actions import begin_night  # noqa: E402
from telerehab.clinics.models import Clinic  # noqa: E402
from telerehab.outbox.models import Queue  # noqa: E402
from telerehab.worker import runner  # noqa: E402

TICK_SECONDS = 2
NIGHT_CHECK_SECONDS = 60


@app.task(name=DRAIN)
def drain(queue: str) -> None:
    close_old_connections()
    runner.drain(queue)


@app.task(name="telerehab.begin_nights")
def begin_nights() -> None:
    close_old_connections()
    for clinic in Clinic.unscoped.all():
        if clinic.last_night < clinic.tonight():
            begin_night(clinic=clinic)


app.conf.beat_schedule = {
    "nights": {
        "task": begin_nights.name,
        "schedule": NIGHT_CHECK_SECONDS,
        "options": {"queue": Queue.PLANNING.value},
    },
    **{
        queue: {"task": DRAIN, "args": [queue], "schedule": TICK_SECONDS, "options": {"queue": queue}}
        for queue in Queue.values
    },
}
