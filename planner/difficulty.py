"""What every way of setting difficulty takes and gives."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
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


@dataclass(frozen=True)
class Wanted:
    """A planned run that needs its setting."""

    task: Task
    session: int
    ahead: int  # 1 for the next session to begin, 0 for one under way
    position: int  # in the session, from 0
    fixed: int | None = None  # a configuration that a therapist chose


class Flag(StrEnum):
    TOO_HARD = "too_hard"  # at its easiest
    TOO_EASY = "too_easy"  # at its hardest


class Policy(Protocol):
    def settings(self, wanted: Sequence[Wanted]) -> list[Setting]: ...

    def to_avoid(self, tasks: Collection[Task]) -> set[Task]:
        """The tasks to plan only when the others run out."""
