"""The processes that are timed. They are those of the installation that the environment names."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.live.harness import TELEREHAB
from tests.live.services import free_port
from tests.live.waiting import wait_for


def peak_of(process):
    """The most memory that it has held, in MB. Only Linux tells."""
    return int(Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def timed(command, environment=None):
    """Seconds, and the peak of memory."""
    began, peak = time.perf_counter(), 0
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(OSError, IndexError):
            peak = peak_of(process)
        time.sleep(0.02)
    assert process.returncode == 0, command
    return time.perf_counter() - began, peak


@contextmanager
def started(command, **variables):
    process = subprocess.Popen(
        command, env=os.environ | variables, stdout=subprocess.DEVNULL, process_group=0
    )
    try:
        yield process
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def worker(queue):
    return started([*TELEREHAB, "run", queue])


@contextmanager
def web(command=(*TELEREHAB, "run", "web"), **variables):
    """Yields a client. `{address}` in the command is where it should listen."""
    address = f"127.0.0.1:{free_port()}"
    with (
        started([each.format(address=address) for each in command], TELEREHAB_LISTEN=address, **variables),
        httpx.Client(base_url=f"http://{address}", timeout=600, trust_env=False) as client,
    ):

        def answers():
            with suppress(httpx.TransportError):
                return client.get("/healthz")

        wait_for(answers, "the web server")
        yield client
