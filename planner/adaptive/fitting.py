"""Learning a clinic's calibration from its patients' runs.

Each round solves for all shared and task effects at once, with every patient's own effects integrated
out. It then takes a Newton step on the spreads (average-information REML), and reads each run afresh.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median_low

import numpy as np
from scipy import linalg, sparse, special

from planner.adaptive import effects, setbacks, variation
from planner.adaptive.abilities import coefficient_weights, left_out
from planner.adaptive.aim import hazard
from planner.adaptive.calibration import USUAL_TRIALS, Calibration, TaskBelief, key_of
from planner.adaptive.effects import FIRST_STEP, SHARED, TASK_SPREADS
from planner.adaptive.response import FLOORS
from planner.adaptive.runs import Runs, Slot, Timeline, counts_of, steps_of
from planner.adaptive.setbacks import Setbacks
from planner.adaptive.variation import PATIENT_SPREADS
from planner.difficulty import Execution
from planner.profiles import Ratings
from planner.tasks import Floats, Integers, Task

ROUNDS = 4
FEW_RUNS_EACH = 10  # for each task: spreads then barely move, and a fit that is soon done gains far more
LONGEST_STRETCH = 300  # runs; a longer history is cut up, so that the cost grows only in proportion
SPREAD_DOUBT = 1.5  # the prior's standard deviation for the log of a variance
LEAST_SPAN = 1.0  # in logits, assumed of a task that nobody has played
RATE_WEIGHT = 300  # sittings that the usual rate of setbacks counts for
FLOOR_PRIOR = np.array([2, 0.25, 0.25, 0.25, 0.25])  # tasks

STARTING_SPREADS = PATIENT_SPREADS | TASK_SPREADS
RUN_EFFECTS = effects.OF_ABILITY | effects.OF_OCCASION


def fit(patients: Iterable[tuple[Ratings, Sequence[Execution]]], tasks: Collection[Task]) -> Calibration:
    """`tasks` are the clinic's tasks as they are now."""
    patients = list(patients)
    played = [run.task for _, history in patients for run in history]
    if not played:
        return Calibration()
    layout = _Layout(_worth_fitting(played, tasks))
    stretches = [stretch for ratings, history in patients for stretch in _stretches(ratings, history, layout)]
    estimate = _Estimate(layout, stretches)
    for done in range(1 if len(played) < FEW_RUNS_EACH * len(layout.rows) else ROUNDS):
        estimate.solve()
        estimate.refine(floors=done > 0)  # the first readings are too rough to show a floor
    estimate.solve()
    return estimate.calibration()


def _worth_fitting(played: Sequence[Task], tasks: Collection[Task]) -> list[Task]:
    """The versions played, and those that inherit from them. The cost grows with the cube of their number."""
    slugs = {task.slug for task in played}
    return list({key_of(task): task for task in {*played, *tasks} if task.slug in slugs}.values())


class _Layout:
    """Numbers the coefficients (those of runs, then each version's) and the effects that sum to them."""

    def __init__(self, tasks: Collection[Task]) -> None:
        columns: dict[effects.Effect, int] = {(name,): index for index, name in enumerate(SHARED)}
        entries = [(1.0, index, index) for index in range(len(RUN_EFFECTS))]
        self.size, self.rows = len(RUN_EFFECTS), {}
        loadings_by_task = effects.loadings_of(tasks)
        for task, loadings in loadings_by_task.items():
            self.rows[key_of(task)] = rows = np.arange(FIRST_STEP + steps_of(task).shape[1]) + self.size
            self.size += len(rows)
            for effect, loading in loadings.items():
                column = columns.setdefault(effect, len(columns))
                entries += [(value, row, column) for value, row in zip(loading, rows, strict=True) if value]
        values, *places = zip(*entries, strict=True)
        self.loadings = sparse.csr_array((values, places), shape=(self.size, len(columns)))
        self.kinds = np.array([effect[0] for effect in columns])
        self.prior_means = np.array([SHARED.get(kind, (0, 0))[0] for kind in self.kinds])
        self.slugs = np.unique([task.slug for task in loadings_by_task], return_inverse=True)[1]
        self.index = {key: index for index, key in enumerate(self.rows)}


class _Stretch:
    """Consecutive runs of one patient."""

    def __init__(
        self, ratings: Ratings, played: Sequence[Execution], slots: Sequence[Slot], layout: _Layout
    ) -> None:
        self.runs = Runs.played(ratings, played, slots)
        self.tasks = np.array([layout.index[key_of(run.task)] for run in played])
        self.counts = counts_of(played)
        design = np.zeros((len(played), layout.size))
        design[:, : len(RUN_EFFECTS)] = effects.of_runs(self.runs)
        weights = coefficient_weights(self.runs, [steps_of(run.task)[run.configuration] for run in played])
        for row, run, each in zip(design, played, weights, strict=True):
            row[layout.rows[key_of(run.task)]] = each
        self.design = sparse.csr_array(design)
        self.readings = self.counts.rough_readings(np.zeros(len(played)))
        self.setback = np.zeros(len(played))
        self.precision = np.zeros((0, 0))  # of the readings, given the effects
        self.expected = self.readings  # by all the other runs

    def patterns(self) -> variation.Patterns:
        yield from variation.every(*variation.crossed(self.runs, self.runs))
        yield "execution", np.eye(len(self.runs))


def _stretches(ratings: Ratings, history: Sequence[Execution], layout: _Layout) -> Iterator[_Stretch]:
    timeline = Timeline(history)
    for start in range(0, len(history), LONGEST_STRETCH):
        part = slice(start, start + LONGEST_STRETCH)
        yield _Stretch(ratings, timeline.history[part], timeline.slots[part], layout)


@dataclass
class _Estimate:
    layout: _Layout
    stretches: list[_Stretch]
    spreads: dict[str, float] = field(default_factory=lambda: dict(STARTING_SPREADS))
    setback_rate: float = setbacks.USUAL_RATE
    usual_floor: float = 0

    def __post_init__(self) -> None:
        self.floors = np.zeros(self.layout.slugs.max() + 1)  # for each task, whatever its version
        self.effects = self.layout.prior_means
        self.coefficients = self.layout.loadings @ self.effects

    def solve(self) -> None:
        """The posterior of the effects, by generalised least squares."""
        layout, loadings = self.layout, self.layout.loadings
        information, pull = np.zeros((layout.size, layout.size)), np.zeros(layout.size)
        for each in self.stretches:
            each.precision = _inverse(
                variation.total(each.patterns(), self.spreads) + np.diag(each.readings.variance)
            )
            weighted = each.design.T @ each.precision
            information += each.design.T @ np.ascontiguousarray(weighted.T)
            pull += weighted @ (each.readings.mean - each.setback)
        prior = (
            np.array([SHARED[kind][1] if kind in SHARED else self.spreads[kind] for kind in layout.kinds])
            ** -2
        )
        doubt = _inverse(loadings.T @ (loadings.T @ information).T + np.diag(prior))
        self.effects = doubt @ (loadings.T @ pull + prior * layout.prior_means)
        self.effect_variances = np.diagonal(doubt)
        self.coefficients = loadings @ self.effects
        self.covariance = loadings @ (loadings @ doubt).T

    def refine(self, *, floors: bool) -> None:
        count = len(PATIENT_SPREADS)
        gradient, curvature = np.zeros(len(self.spreads)), np.zeros((len(self.spreads),) * 2)
        floor_evidence, found, chances = np.zeros((len(self.floors), len(FLOORS))), 0.0, 0
        for each in self.stretches:
            residuals = each.readings.mean - each.design @ self.coefficients
            pulls = each.precision @ (residuals - each.setback)
            fitted = each.design @ np.ascontiguousarray((each.design @ self.covariance).T)
            precision = (
                each.precision - each.precision @ fitted @ each.precision
            )  # allows for doubt about the effects

            shifts = np.zeros((count, len(pulls)))
            for index, (name, pattern) in enumerate(each.patterns()):
                variance = self.spreads[name] ** 2
                shifts[index] = variance * (pattern @ pulls)
                gradient[index] += (shifts[index] @ pulls - variance * np.vdot(precision, pattern)) / 2
            curvature[:count, :count] += shifts @ precision @ shifts.T / 2

            each.expected = left_out(each.readings, pulls, precision)
            slugs = self.layout.slugs[each.tasks]
            np.add.at(floor_evidence, slugs, each.counts.floor_evidence(self.floors[slugs], each.expected))
            sudden = Setbacks.find(each.runs, residuals, each.precision, self.setback_rate)
            each.setback, found, chances = (
                sudden.effect_on(each.runs),
                found + sudden.count,
                chances + sudden.chances,
            )

        for index, name in enumerate(TASK_SPREADS, count):
            own, variance = self.layout.kinds == name, self.spreads[name] ** 2
            explained, known = (
                (self.effects[own] ** 2).sum() / variance,
                1 - self.effect_variances[own] / variance,
            )
            gradient[index], curvature[index, index] = (
                (explained - known.sum()) / 2,
                max(explained, known.sum()) / 2,
            )
        self._step_spreads(gradient, curvature)
        if floors:
            self._weigh_floors(floor_evidence)
        self.setback_rate = (found + RATE_WEIGHT * setbacks.USUAL_RATE) / (chances + RATE_WEIGHT)
        for each in self.stretches:
            each.readings = each.counts.readings(self.floors[self.layout.slugs[each.tasks]], each.expected)

    def _step_spreads(self, gradient: Floats, curvature: Floats) -> None:
        now, start = (2 * np.log(list(each.values())) for each in (self.spreads, STARTING_SPREADS))
        prior = np.eye(len(now)) / SPREAD_DOUBT**2
        step = np.linalg.solve(curvature + prior, gradient - prior @ (now - start))
        self.spreads = dict(
            zip(self.spreads, np.exp((now + np.clip(step, -1.5, 1.5)) / 2).tolist(), strict=True)
        )

    def _weigh_floors(self, evidence: Floats) -> None:
        """Tasks tend to be alike in how much guessing earns, so each borrows from the others."""
        shares = FLOOR_PRIOR
        for _ in range(10):
            probabilities = special.softmax(evidence + np.log(shares), axis=1)
            shares = FLOOR_PRIOR + probabilities[evidence.any(axis=1)].sum(axis=0)
        self.floors, self.usual_floor = probabilities @ FLOORS, float(shares @ FLOORS / shares.sum())

    def _rising(self, rows: Integers) -> Floats:
        """A task's coefficients, given that its hardest setting is no easier than its easiest.

        The weakest patients get the easiest settings, so a few odd ones can make it look the other way.
        """
        mean, steps = self.coefficients[rows], rows[FIRST_STEP:]
        with_span = self.covariance[np.ix_(rows, steps)].sum(axis=1)
        spread = np.sqrt(with_span[FIRST_STEP:].sum()) or 1
        return np.asarray(mean + with_span / spread * hazard(mean[FIRST_STEP:].sum() / spread))

    def calibration(self) -> Calibration:
        totals: dict[int, list[int]] = defaultdict(list)
        for each in self.stretches:
            for task, total in zip(each.tasks.tolist(), each.counts.total.round().tolist(), strict=True):
                totals[task].append(int(total))
        usual_trials = median_low([median_low(each) for each in totals.values()] or [USUAL_TRIALS])
        shared = dict(zip(SHARED, self.effects.tolist(), strict=False))
        return Calibration(
            shared=shared | {"span": max(shared["span"], LEAST_SPAN)},
            spreads=self.spreads,
            setback_rate=self.setback_rate,
            floor=self.usual_floor,
            trials=usual_trials,
            tasks={
                key: TaskBelief(
                    mean=self._rising(rows).round(4).tolist(),
                    covariance=self.covariance[np.ix_(rows, rows)].round(6).tolist(),
                    floor=round(float(self.floors[self.layout.slugs[index]]), 3),
                    trials=median_low(totals[index] or [usual_trials]),
                    results=len(totals[index]),
                )
                for index, (key, rows) in enumerate(self.layout.rows.items())
            },
        )


def _inverse(matrix: Floats) -> Floats:
    return np.asarray(linalg.inv(matrix, assume_a="pos", check_finite=False))
