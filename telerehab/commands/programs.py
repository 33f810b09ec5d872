"""The processes of a running installation."""

import os
from socket import socket

from django.conf import settings

from telerehab.commands.supervisor import GRACE_SECONDS, Program
from telerehab.outbox.models import Queue

WEB_THREADS = 4
NICENESS = {Queue.PLANNING: 0, Queue.LEARNING: 5, Queue.TRAINING: 10}  # a patient waits only for a plan
CELERY = ["celery", "--app=telerehab.worker.app", "--quiet"]


def web(listener: socket | str, processes: int) -> Program:
    """If the supervisor owns the socket, requests wait out a restart instead of being refused."""
    descriptors = () if isinstance(listener, str) else (listener.fileno(),)
    command = [
        "gunicorn",
        "telerehab.wsgi:application",
        f"--bind=fd://{descriptors[0]}" if descriptors else f"--bind={listener}",
        f"--workers={processes}",
        "--worker-class=gthread",
        f"--threads={WEB_THREADS}",
        "--preload",
        "--keep-alive=75",  # longer than clients and proxies keep a connection, so that they close first
        f"--graceful-timeout={GRACE_SECONDS - 1}",
        f"--worker-tmp-dir={settings.HOME}",
        "--no-control-socket",
        "--log-level=error",  # its warnings quote malformed requests
    ]
    return Program("web server", command, descriptors=descriptors)


def worker(queue: Queue) -> Program:
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    command = [*CELERY, "worker", f"--queues={queue}", "--pool=solo", *alone]
    return Program(f"{queue} worker", command, NICENESS[queue])


def beat() -> Program:
    return Program("scheduler", [*CELERY, "beat"])


def environment() -> dict[str, str]:
    threads = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"]
    return {**os.environ, **dict.fromkeys(threads, "1"), "TELEREHAB_HOME": str(settings.HOME)}
