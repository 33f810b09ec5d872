"""What a clinic's results have shown, as plain numbers. It holds nothing about any one patient."""

import itertools
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np

from planner.adaptive import effects, setbacks
from planner.adaptive.effects import EASE, FIRST_STEP, SHARED, TASK_SPREADS
from planner.adaptive.response import chance
from planner.adaptive.runs import steps_of
from planner.adaptive.variation import PATIENT_SPREADS
from planner.tasks import Floats, Task

USUAL_TRIALS = 24


@dataclass(frozen=True)
class TaskBelief:
    """One version's coefficients, in the order that `effects` gives, and how unsure they are."""

    mean: list[float]
    covariance: list[list[float]]
    floor: float
    trials: int  # in a usual run
    results: int

    @cached_property
    def coefficients(self) -> Floats:
        return np.array(self.mean)

    @cached_property
    def root(self) -> Floats:
        """The covariance is this times its transpose."""
        values, vectors = np.linalg.eigh(self.covariance)
        return np.asarray(vectors * np.sqrt(np.maximum(values, 0)))


@dataclass(frozen=True)
class TaskSummary:
    """A belief in a clinician's terms. Scores are a moderately impaired patient's, at admission."""

    task: str
    task_version: int
    results: int
    easiest_score: float
    hardest_score: float
    guessing_floor: float
    costs: dict[str, list[float]]  # logits lost at each value of each parameter


def key_of(task: Task) -> str:
    return f"{task.slug}/{task.version}"


@dataclass(frozen=True)
class Calibration:
    """With no arguments, what is assumed of a clinic that has no results."""

    shared: Mapping[str, float] = field(
        default_factory=lambda: {name: mean for name, (mean, _) in SHARED.items()}
    )
    spreads: Mapping[str, float] = field(default_factory=lambda: PATIENT_SPREADS | TASK_SPREADS)
    setback_rate: float = setbacks.USUAL_RATE
    floor: float = 0
    trials: int = USUAL_TRIALS
    tasks: dict[str, TaskBelief] = field(default_factory=dict)
    version: int | None = None  # for whoever stores it

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, "tasks": {key: TaskBelief(**each) for key, each in data["tasks"].items()}})

    def of(self, task: Task) -> TaskBelief:
        key = key_of(task)
        if key in self.tasks:
            return self.tasks[key]
        if task not in self._unseen:
            self._unseen[task] = self._prior(task)
        return self._unseen[task]

    def summary_of(self, task: Task) -> TaskSummary:
        belief = self.of(task)
        steps = iter(belief.mean[FIRST_STEP:])
        logits = belief.mean[EASE] + steps_of(task)[[0, -1]] @ belief.coefficients[FIRST_STEP:]
        easiest, hardest = (100 * chance(logits, belief.floor)).round(1).tolist()
        costs = {
            each.name: np.cumsum([0, *itertools.islice(steps, len(each.values) - 1)]).round(2).tolist()
            for each in task.parameters
        }
        return TaskSummary(
            task.slug, task.version, belief.results, easiest, hardest, round(100 * belief.floor, 1), costs
        )

    @cached_property
    def _unseen(self) -> dict[Task, TaskBelief]:
        return {}

    @cached_property
    def run_effects(self) -> Floats:
        """In the order of the columns of `effects.of_runs`."""
        return np.array([self.shared[name] for name in effects.OF_ABILITY | effects.OF_OCCASION])

    def _prior(self, task: Task) -> TaskBelief:
        loadings = effects.loadings_of([task])[task]
        kinds, matrix = [str(effect[0]) for effect in loadings], np.array(list(loadings.values()))
        means = np.array([self.shared.get(kind, 0) for kind in kinds])
        spreads = np.array([SHARED[kind][1] / 2 if kind in SHARED else self.spreads[kind] for kind in kinds])
        covariance = matrix.T * spreads**2 @ matrix
        return TaskBelief((means @ matrix).tolist(), covariance.tolist(), self.floor, self.trials, results=0)
