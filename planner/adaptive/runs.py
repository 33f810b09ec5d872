"""One patient's runs, played or planned, as columns of numbers."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from datetime import datetime, timedelta
from functools import lru_cache
from statistics import fmean
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np

from planner.adaptive.response import Counts
from planner.difficulty import Execution
from planner.profiles import FUNCTION_OF, FUNCTIONS, SUBFUNCTIONS, Ratings, complete
from planner.tasks import Floats, Integers, Task

NEW_SITTING = timedelta(hours=3)
LONGEST_GAP = timedelta(days=365)  # after which the past says as little as it ever will
LONG_SITTING = 16  # runs
_FUNCTION_INDEX = np.array([list(FUNCTIONS).index(FUNCTION_OF[name]) for name in SUBFUNCTIONS])


class Slot(NamedTuple):
    """When a run takes place, on the clocks that matter to a patient."""

    sitting: int  # counts the times that the patient has sat down to play
    years: float  # since the first
    position: int  # in the sitting
    practice: int  # earlier runs of the same task


class Timeline:
    """Places a patient's runs in sittings. The order in which they are given does not matter."""

    def __init__(self, history: Sequence[Execution]) -> None:
        self.history = sorted(
            history,
            key=lambda run: (
                run.at,
                run.session or 0,
                run.task.slug,
                run.configuration,
                run.correct,
                run.total,
            ),
        )
        self.slots: list[Slot] = []
        self.beginnings: list[datetime] = []  # of each sitting
        self.practice: Counter[str] = Counter()
        years, position = 0.0, 0
        for last, run in zip([None, *self.history], self.history, strict=False):
            if last is None or run.session != last.session or run.at - last.at > NEW_SITTING:
                years += min(run.at - last.at, LONGEST_GAP) / timedelta(days=365) if last else 0
                position = 0
                self.beginnings.append(run.at)
            self.slots.append(Slot(len(self.beginnings) - 1, years, position, self.practice[run.task.slug]))
            self.practice[run.task.slug] += 1
            position += 1

    def ahead(self, task: Task, sittings: int, position: int) -> Slot:
        """Where a planned run would fall, so many sittings after the last."""
        last = self.slots[-1] if self.slots else Slot(-1, 0, 0, 0)
        years = last.years + sittings * (2.5 / 365 if self.slots else 0)
        return Slot(max(0, last.sitting + sittings), years, position, self.practice[task.slug])


@lru_cache(maxsize=500)
def steps_of(task: Task) -> Floats:
    """A row for each configuration, and a column for each step from one value of a parameter to the next.

    A step counts -1/2 once taken and +1/2 before, so zero is the middle of the task's difficulty.
    """
    taken = [
        task.levels[:, index] >= level for index, size in enumerate(task.shape) for level in range(1, size)
    ]
    return np.where(np.reshape(taken, (len(taken), task.size)).T, -0.5, 0.5)


@lru_cache(maxsize=500)
def shares_of(task: Task) -> Floats:
    """Each step's share of the task's declared difficulty."""
    weights = np.concatenate([[], *(np.diff(parameter.weights) for parameter in task.parameters)])
    if not weights.any():
        weights = np.ones_like(weights)
    return np.asarray(weights / (weights.sum() or 1))


@dataclass(frozen=True)
class Runs:
    subfunction: Integers
    function: Integers
    task: Integers
    version: Integers
    sitting: Floats
    years: Floats
    lateness: Floats  # in the sitting
    practice: Floats
    ease: Floats  # as declared, from 1/2 at the task's easiest to -1/2
    untested: Floats
    mildness: Floats  # by PRE, of the subfunction: 2 when normal, -2 when very severe
    function_mildness: Floats
    general_mildness: Floats

    @classmethod
    def of(cls, ratings: Ratings, tasks: Sequence[Task], slots: Sequence[Slot]) -> Self:
        """Each at the middle of its task's difficulty."""
        profile = complete(ratings)
        by_function = np.array([fmean(profile[name] for name in names) for names in FUNCTIONS.values()])
        subfunction = np.array([SUBFUNCTIONS.index(task.subfunction) for task in tasks], dtype=np.int64)
        sitting, years, position, practice = np.array(slots, dtype=float).reshape(-1, 4).T
        return cls(
            subfunction=subfunction,
            function=_FUNCTION_INDEX[subfunction],
            task=np.array([crc32(task.slug.encode()) for task in tasks], dtype=np.int64),
            version=np.array([task.version for task in tasks], dtype=np.int64),
            sitting=sitting,
            years=years,
            lateness=np.minimum(position, LONG_SITTING) / 8 - 0.4,
            practice=practice,
            ease=np.zeros(len(tasks)),
            untested=np.array([name not in ratings for name in SUBFUNCTIONS], dtype=float)[subfunction],
            mildness=2 - np.array([profile[name] for name in SUBFUNCTIONS], dtype=float)[subfunction],
            function_mildness=2 - by_function[_FUNCTION_INDEX[subfunction]],
            general_mildness=np.full(len(tasks), 2 - fmean(profile.values())),
        )

    @classmethod
    def played(cls, ratings: Ratings, history: Sequence[Execution], slots: Sequence[Slot]) -> Self:
        ease = [steps_of(run.task)[run.configuration] @ shares_of(run.task) for run in history]
        return replace(cls.of(ratings, [run.task for run in history], slots), ease=np.array(ease))

    def __len__(self) -> int:
        return len(self.sitting)

    def map(self, change: Callable[[Any], Any]) -> Self:
        return type(self)(*(change(getattr(self, each.name)) for each in fields(self)))

    def recovery(self, sittings: float) -> Floats:
        """A curve that rises from 0 to 1, most of the way within so many sittings."""
        return 1 - np.exp(-self.sitting / sittings)


def counts_of(history: Sequence[Execution]) -> Counts:
    return Counts.capped(
        *np.array([(run.correct, run.total) for run in history], dtype=float).reshape(-1, 2).T
    )
