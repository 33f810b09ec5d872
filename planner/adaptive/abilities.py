"""What one patient's runs say about them, given a calibration. It is a Gaussian process regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

import numpy as np

from planner.adaptive import effects, variation
from planner.adaptive.calibration import Calibration
from planner.adaptive.effects import EASE, SENSITIVITY
from planner.adaptive.response import Normal, chance
from planner.adaptive.runs import Runs, Slot, Timeline, counts_of, shares_of, steps_of
from planner.adaptive.setbacks import Setbacks
from planner.difficulty import Execution
from planner.profiles import SUBFUNCTIONS, Ratings
from planner.tasks import Floats, Task

RECENT_RUNS = 400  # older ones add little, and the cost grows with the cube
REFINEMENTS = 2
Z_80 = 1.2816


def left_out(readings: Normal, pulls: Floats, precision: Floats) -> Normal:
    """What all the other runs expect of each run. `pulls` is the precision times the residuals."""
    own = np.diagonal(precision)
    return Normal(readings.mean - pulls / own, np.maximum(1 / own - readings.variance, 1e-3))


def coefficient_weights(runs: Runs, steps: Sequence[Floats]) -> list[Floats]:
    """How much of each of its version's coefficients is in each run's logit."""
    return [
        np.concatenate([(1, mildness), each]) for mildness, each in zip(runs.mildness, steps, strict=True)
    ]


@lru_cache(maxsize=500)
def _base_and_steps(task: Task) -> Floats:
    return np.column_stack([np.ones(task.size), steps_of(task)])


@dataclass(frozen=True)
class Forecast:
    """The logit of one planned run, for every configuration of its task."""

    logits: Normal
    _weights: Floats
    _covariance: Floats

    def covariance_with(self, configuration: int) -> Floats:
        """Between a run at this configuration and another, straight after it, at each."""
        return np.asarray(self._weights @ (self._covariance @ self._weights[configuration]))


@dataclass(frozen=True)
class Point:
    """An ability, as the score expected on a typical task at middle difficulty, with an 80% interval."""

    at: datetime
    score: float
    low: float
    high: float


class Abilities:
    def __init__(
        self,
        ratings: Ratings,
        history: Sequence[Execution],
        calibration: Calibration,
        most: int = RECENT_RUNS,
    ) -> None:
        self.ratings, self.calibration, self.timeline = ratings, calibration, Timeline(history)
        played = self.timeline.history[-most:]
        self._runs = runs = Runs.played(ratings, played, self.timeline.slots[-most:])
        beliefs = [calibration.of(run.task) for run in played]
        weights = coefficient_weights(runs, [steps_of(run.task)[run.configuration] for run in played])
        # Doubt about a task is part of the model, so a patient's own runs can correct it for them.
        self._doubt = np.zeros((len(runs), max(map(len, weights), default=0)))
        expected = effects.of_runs(runs) @ calibration.run_effects
        for index, (belief, row) in enumerate(zip(beliefs, weights, strict=True)):
            self._doubt[index, : len(row)] = row @ belief.root
            expected[index] += row @ belief.coefficients

        a, b = variation.crossed(runs, runs)
        covariance = self._between(a, b)
        covariance += (a.task == b.task) * (a.version == b.version) * (self._doubt @ self._doubt.T)
        covariance += np.eye(len(runs)) * calibration.spreads["execution"] ** 2

        counts, floors = counts_of(played), np.array([belief.floor for belief in beliefs])
        readings = counts.rough_readings(floors)
        for remaining in range(REFINEMENTS, -1, -1):
            self._precision: Floats = np.asarray(np.linalg.inv(covariance + np.diag(readings.variance)))
            self._setbacks = Setbacks.find(
                runs, readings.mean - expected, self._precision, calibration.setback_rate
            )
            self._pulls = self._precision @ (readings.mean - expected - self._setbacks.effect_on(runs))
            if remaining:
                readings = counts.readings(floors, left_out(readings, self._pulls, self._precision))

    def forecast(self, tasks: Sequence[Task], slots: Sequence[Slot]) -> list[Forecast]:
        """A run's logit is linear in its task's steps, so a base and a slope for each step say it all."""
        spreads, past = self.calibration.spreads, self._runs
        runs = Runs.of(self.ratings, tasks, slots)
        a, b = variation.crossed(runs, past)
        with_past, alone = self._between(a, b), self._between(runs, runs)
        same_task = a.task == b.task
        strain = past.ease * (spreads["strain"] ** 2 + spreads["task_strain"] ** 2 * same_task)
        same_version = same_task & (a.version == b.version)
        expected = effects.of_runs(runs) @ self.calibration.run_effects + self._setbacks.effect_on(runs)
        forecasts = []
        for index, task in enumerate(tasks):
            belief = self.calibration.of(task)
            basis = np.delete(np.eye(len(belief.mean)), SENSITIVITY, axis=0)
            basis[EASE, SENSITIVITY] = runs.mildness[index]
            mean, doubt = basis @ belief.coefficients, basis @ belief.root
            costs = np.concatenate([[0], shares_of(task)])
            mean[0] += expected[index]

            cross = np.outer(costs, strain[index])
            cross[0] += with_past[index]
            if (own := same_version[index]).any():
                cross[:, own] += doubt @ self._doubt[own, : doubt.shape[1]].T
            covariance = doubt @ doubt.T + np.outer(costs, costs) * (
                spreads["strain"] ** 2 + spreads["task_strain"] ** 2
            )
            covariance[0, 0] += alone[index]
            mean += cross @ self._pulls
            covariance -= cross @ self._precision @ cross.T

            weights = _base_and_steps(task)
            variances = (weights @ covariance * weights).sum(axis=1) + spreads["execution"] ** 2
            forecasts.append(Forecast(Normal(weights @ mean, variances), weights, covariance))
        return forecasts

    def curves(self) -> dict[str, list[Point]]:
        """Each subfunction's ability at each sitting, free of the task, its setting and the day's form."""
        spreads, past = self.calibration.spreads, self._runs
        firsts = [slot for slot in self.timeline.slots[-len(past) :] if slot.position == 0]
        curves = {}
        for name in SUBFUNCTIONS:
            runs = Runs.of(self.ratings, [Task("", 0, name, 0, {}, ())] * len(firsts), firsts)
            cross = variation.total(variation.lasting(*variation.crossed(runs, past)), spreads)
            means = effects.of_ability(runs) @ self.calibration.run_effects[: len(effects.OF_ABILITY)]
            means += cross @ self._pulls + self._setbacks.effect_on(runs)
            variances = variation.total(variation.lasting(runs, runs), spreads)
            variances = variances - (cross @ self._precision * cross).sum(axis=1)
            days = [self.timeline.beginnings[slot.sitting] for slot in firsts]
            logits = self.calibration.shared["ease"] + means + np.outer([0, -Z_80, Z_80], np.sqrt(variances))
            curves[name] = list(
                map(Point, days, *(100 * chance(logits, self.calibration.floor)).round(1).tolist())
            )
        return curves

    def _between(self, a: Runs, b: Runs) -> Floats:
        return variation.total(variation.every(a, b), self.calibration.spreads)
