"""What every way of setting difficulty takes and gives."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol

from planner.tasks import Task


@dataclass(frozen=True)
class Execution:
    """One scored run of a task."""

    task: Task
    configuration: int
    correct: int
    total: int
    at: datetime
    session: int | None = None  # its number in this treatment; None for anything earlier


@dataclass(frozen=True)
class Setting:
    """A configuration, those for its one relaunch, and why."""

    configuration: int
    easier: int | None  # after an infra-therapeutic score
    harder: int | None  # after a supra-therapeutic score
    reasons: dict[str, Any]


class Policy(Protocol):
    def setting(self, task: Task, session: int, fixed: int | None = None) -> Setting:
        """How to play a task in a session. `fixed` is a configuration that a therapist chose."""
