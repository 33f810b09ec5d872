"""Signs in a patient's scores that a therapist should look at."""

import itertools
from collections.abc import Sequence
from datetime import datetime
from statistics import fmean
from typing import NamedTuple

from planner.difficulty import Execution
from planner.ranges import LOW

DROP = 20  # points
DAYS_COMPARED = 3
DAYS_REMEMBERED = 6  # difficulty adapts, so scores may have recovered before anyone has seen a drop


class Day(NamedTuple):
    began: datetime
    score: float  # the mean, in percent
    runs: int


class Sign(NamedTuple):
    since: datetime
    score: float
    days: int
    usual: float | None = None


def days_of(history: Sequence[Execution]) -> list[Day]:
    """The runs, in the order played, by session. In history, a day counts as a session."""
    groups = (list(runs) for _, runs in itertools.groupby(history, lambda run: run.session or run.at.date()))
    return [
        Day(runs[0].at, fmean(100 * run.correct / run.total for run in runs), len(runs)) for runs in groups
    ]


def sudden_drop(days: Sequence[Day]) -> Sign | None:
    """The latest session that fell below the range, far under those before it, if it is recent."""
    for place in reversed(range(max(DAYS_COMPARED, len(days) - DAYS_REMEMBERED), len(days))):
        day, before = days[place], [each.score for each in days[place - DAYS_COMPARED : place]]
        fell = fmean(before) - day.score >= DROP and before[-1] - day.score >= DROP / 2
        if fell and day.runs > 1 and day.score < LOW:
            return Sign(day.began, day.score, 1, fmean(before))
    return None


def low_run(days: Sequence[Day]) -> Sign | None:
    """The latest sessions, if several in a row were below the range."""
    low = list(itertools.takewhile(lambda day: day.score < LOW, reversed(days)))
    return (
        Sign(low[-1].began, fmean(day.score for day in low), len(low)) if len(low) >= DAYS_COMPARED else None
    )
