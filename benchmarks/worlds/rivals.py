"""Two classic ways to adapt difficulty. Both start from PRE and go by the declared weights."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

import numpy as np

from benchmarks.worlds.truth import Visit
from planner.difficulty import Execution
from planner.profiles import complete
from planner.ranges import HIGH, LOW
from planner.tasks import Floats, Task

AIM = (LOW + HIGH) / 200


@cache
def _rungs(task: Task) -> tuple[Floats, list[int]]:
    """Heights from -1/2 to 1/2, and their configurations.

    Each rung raises one parameter of the rung below. Ordering all configurations by weight would jump
    between unlike ones, which costs dearly wherever the weights are wrong.
    """
    raises = sorted(
        ((level + 0.5) / (size - 1), index)
        for index, size in enumerate(task.shape)
        for level in range(size - 1)
    )
    strides = [math.prod(task.shape[index + 1 :]) for _, index in raises]
    configurations = list(itertools.accumulate(strides, initial=0))
    return task.weights[configurations] / task.weights.max() - 0.5, configurations


def _nearest(task: Task, height: float) -> int:
    heights, configurations = _rungs(task)
    return configurations[np.abs(heights - height).argmin()]


def _height(run: Execution) -> float:
    return float(run.task.weights[run.configuration] / run.task.weights.max() - 0.5)


class Staircase:
    """Steps up after a score above the aim and down after one below, further for a wider miss.

    Steps shrink as a task is repeated, and a share of each carries over to the patient's other tasks.
    """

    def __init__(self, step: float, carry: float, trust: float) -> None:
        self.step, self.carry, self.trust = step, carry, trust
        self.general: dict[int, float] = defaultdict(float)
        self.own: dict[tuple[int, str], float] = defaultdict(float)
        self.played = Counter[tuple[int, str]]()

    @classmethod
    def tunings(cls) -> Iterator["Staircase"]:
        return itertools.starmap(cls, itertools.product((0.4, 0.8, 1.3), (0.04, 0.12), (0.04, 0.12)))

    def choose(self, visit: Visit) -> list[int]:
        profile, general = complete(visit.ratings), self.general[visit.patient]
        return [
            _nearest(
                task,
                self.trust * (2 - profile[task.subfunction]) + general + self.own[visit.patient, task.slug],
            )
            for task in visit.tasks
        ]

    def learn(self, visit: Visit, runs: list[Execution]) -> None:
        for run in runs:
            key, miss = (visit.patient, run.task.slug), run.correct / run.total - AIM
            self.played[key] += 1
            if miss * _height(run) < 0 or abs(_height(run)) < 0.5:  # there is no step beyond either end
                self.own[key] += self.step * miss / math.sqrt(self.played[key])
                self.general[visit.patient] += self.carry * miss


class Elo:
    """Rates each patient overall, on each subfunction and on each task, against a rating for each task.

    Tasks' ratings are shared by the whole clinic. Every rating moves less as it sees more results.
    """

    def __init__(self, gain: float, general: float, span: float, trust: float) -> None:
        self.gain, self.general, self.span, self.trust = gain, general, span, trust
        self.ratings: dict[object, float] = defaultdict(float)
        self.seen = Counter[object]()

    @classmethod
    def tunings(cls) -> Iterator["Elo"]:
        return itertools.starmap(cls, itertools.product((0.7, 1.3, 2.2), (0.3, 0.7), (3, 4.5), (0.15, 0.5)))

    def choose(self, visit: Visit) -> list[int]:
        return [
            _nearest(task, lead / self.span)
            for task, lead in zip(visit.tasks, self._leads(visit), strict=True)
        ]

    def learn(self, visit: Visit, runs: list[Execution]) -> None:
        for run, lead in zip(runs, self._leads(visit), strict=True):
            expected = 1 / (1 + (1 - AIM) / AIM * math.exp(self.span * _height(run) - lead))
            for key, (weight, least) in self._parts(visit, run.task).items():
                rate = self.gain * weight * max(least, 1 / math.sqrt(1 + self.seen[key] / 4))
                self.ratings[key] += rate * (run.correct / run.total - expected)
                self.seen[key] += 1

    def _leads(self, visit: Visit) -> list[float]:
        """How far the patient's logit at each task's middle difficulty is above the aim."""
        profile = complete(visit.ratings)
        return [
            self.trust * (2 - profile[task.subfunction])
            + sum(self.ratings[key] for key in self._parts(visit, task))
            for task in visit.tasks
        ]

    def _parts(self, visit: Visit, task: Task) -> dict[object, tuple[float, float]]:
        """Each rating's gain, and the share of it that never fades."""
        return {
            visit.patient: (self.general, 0.4),
            (visit.patient, task.subfunction): (0.6, 0.4),
            (visit.patient, task.slug): (0.5, 0.4),
            task.slug: (1, 0.1),
        }
