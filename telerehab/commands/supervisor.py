"""Keeping programs running, and leaving none behind."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

logger = logging.getLogger(__name__)

GRACE_SECONDS = 3  # to finish a request or a job; a job that is cut short runs again later
FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 10
STEADY_SECONDS = 30  # a child that lived this long is not in a crash loop


@dataclass(frozen=True)
class Program:
    name: str
    command: list[str]  # as after `python -m`
    niceness: int = 0
    descriptors: tuple[int, ...] = ()


class Child:
    """One program, and the process that runs it now."""

    def __init__(self, program: Program, folder: Path, environment: Mapping[str, str]) -> None:
        self._program, self._folder, self._environment = program, folder, environment
        self._process: subprocess.Popen[bytes] | None = None
        self._starts_at = time.monotonic()
        self._pause = FIRST_PAUSE_SECONDS

    def tend(self) -> None:
        if self._process is None:
            if time.monotonic() >= self._starts_at:
                self._start()
        elif (status := self._process.poll()) is not None:
            self.kill()
            self._plan_restart(status)

    def terminate(self) -> None:
        if self._process:
            self._process.terminate()

    def wait_until(self, deadline: float) -> None:
        if self._process:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(deadline - time.monotonic())

    def kill(self) -> None:
        """Takes the whole group, since gunicorn's workers outlive their master."""
        if self._process:
            # macOS answers PermissionError for a group with only zombies in it.
            with self._process, suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process = None

    def _start(self) -> None:
        program = self._program
        self._process = subprocess.Popen(
            [sys.executable, "-m", "telerehab.commands.child", str(program.niceness), *program.command],
            cwd=self._folder,
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,  # banners; logs go to stderr
            pass_fds=program.descriptors,
            process_group=0,  # not a new session, across which Linux ignores niceness
        )

    def _plan_restart(self, status: int) -> None:
        now = time.monotonic()
        if now - self._starts_at > STEADY_SECONDS:
            self._pause = FIRST_PAUSE_SECONDS
        logger.warning(
            "The %s ended with status %d. Restarting in %g s.", self._program.name, status, self._pause
        )
        self._starts_at = now + self._pause
        self._pause = min(2 * self._pause, LONGEST_PAUSE_SECONDS)


class Supervisor:
    """Call `tend` often. Leaving the `with` block stops every program."""

    def __init__(self, programs: Iterable[Program], *, folder: Path, environment: Mapping[str, str]) -> None:
        self._children = [Child(program, folder, environment) for program in programs]

    def tend(self) -> None:
        for child in self._children:
            child.tend()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        deadline = time.monotonic() + GRACE_SECONDS
        for child in self._children:
            child.terminate()
        for child in self._children:
            child.wait_until(deadline)
            child.kill()
