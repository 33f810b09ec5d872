"""Celery's part is to wake workers. The work itself is in the database."""

import os
from typing import Any

from celery import Celery
from django.conf import settings

DRAIN = "telerehab.drain"


def _broker() -> dict[str, Any]:
    if settings.REDIS_URL:
        # Short timeouts and no retries: a frozen Redis must not hold up a worker or the next message.
        options = {"socket_timeout": 1, "socket_connect_timeout": 1, "max_retries": 0}
        return {"broker_url": settings.REDIS_URL, "broker_transport_options": options}
    return {"broker_url": "folder://localhost", "broker_transport": "telerehab.outbox.broker:Transport"}


# Celery lets these override its configuration, and in this shell they are another project's.
for name in "BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND":
    os.environ.pop(f"CELERY_{name}", None)

app = Celery("telerehab", fixups=[])
app.conf.update(
    **_broker(),
    broker_connection_max_retries=None,
    task_publish_retry=False,
    task_ignore_result=True,
    worker_cancel_long_running_tasks_on_connection_loss=True,  # there are none; unset, it warns
    worker_concurrency=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    # No limit: an acknowledgement that times out keeps its slot for ever, and the worker falls silent.
    worker_prefetch_multiplier=0,
)
