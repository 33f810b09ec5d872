"""Telling a worker that its queue has work. A lost message only costs the wait for the next tick."""

import logging
import time

from telerehab.celery import DRAIN, app

logger = logging.getLogger(__name__)

REST_SECONDS = 10  # after a failure, so that an outage slows one request and not all
_resting_until = 0.0


def wake(queue: str) -> None:
    global _resting_until
    if time.monotonic() < _resting_until:
        return
    try:
        app.send_task(DRAIN, args=[queue], queue=queue)
    except Exception as error:  # the change is committed, so nothing may fail the request now
        _resting_until = time.monotonic() + REST_SECONDS
        logger.warning("The broker is unreachable (%s). Jobs wait in the database.", type(error).__name__)
