"""A run as its sender tells it, and the answer that the sender gets."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any, Protocol
from uuid import UUID

from msgspec import Meta, Struct

from planner.ranges import Range, range_of

MOST_TRIALS = 100_000
MOST_ATTEMPTS = 2

Count = Annotated[int, Meta(ge=0, le=MOST_TRIALS)]
Moment = Annotated[datetime, Meta(tz=True)]


class Run(Struct, kw_only=True, frozen=True):
    id: UUID
    parameters: dict[str, Any]
    correct: Count
    incorrect: Count
    omitted: Count
    abandoned: bool = False
    attempt: Annotated[int, Meta(ge=1, le=MOST_ATTEMPTS)] = 1
    started_at: Moment
    finished_at: Moment


class Played(Run, kw_only=True, frozen=True):
    """On a device, from the plan."""

    item: UUID


class History(Run, kw_only=True, frozen=True):
    """From elsewhere."""

    task: str
    task_version: int | None = None  # by default the latest
    played_at: Moment | None = None  # if the clock that gave `started_at` was wrong


class Status(StrEnum):
    STORED = "stored"
    DUPLICATE = "duplicate"
    CONFLICT = "conflict"
    INVALID = "invalid"


class Receipt(Struct):
    status: Status
    score: float | None = None  # of the result that stands
    range: Range | None = None
    errors: dict[str, list[str]] = {}
    id: str | None = None  # as the sender spelled it


class Counted(Protocol):
    @property
    def abandoned(self) -> bool: ...
    @property
    def correct(self) -> int: ...
    @property
    def incorrect(self) -> int: ...
    @property
    def omitted(self) -> int: ...


def score_and_range(run: Counted) -> tuple[float, Range] | tuple[None, None]:
    total = 0 if run.abandoned else run.correct + run.incorrect + run.omitted
    return (round(100 * run.correct / total, 2), range_of(run.correct, total)) if total else (None, None)
