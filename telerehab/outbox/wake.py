"""Telling a worker that its queue has work. A lost message only costs the wait for the next tick."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor

from telerehab.celery import DRAIN, app

logger = logging.getLogger(__name__)

REST_SECONDS = 10  # after a failure, so that an outage does not fill the log
GAP_SECONDS = 0.1  # between messages, so that a burst of uploads shares one

_sender = ThreadPoolExecutor(1)  # so that no request waits for the broker, or for its name to resolve
_unsent: set[str] = set()
_resting_until = 0.0


def wake(queue: str) -> None:
    if queue not in _unsent and time.monotonic() >= _resting_until:
        _unsent.add(queue)
        _sender.submit(_send, queue)


def _send(queue: str) -> None:
    global _resting_until
    _unsent.discard(queue)
    try:
        app.send_task(DRAIN, args=[queue], queue=queue)
    except Exception as error:
        _resting_until = time.monotonic() + REST_SECONDS
        logger.warning("The broker is unreachable (%s). Jobs wait in the database.", type(error).__name__)
    time.sleep(GAP_SECONDS)
