"""Choosing predictors by whether L1-penalised models keep them over many random splits."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from sklearn.model_selection import GroupShuffleSplit, StratifiedShuffleSplit

from predictors.cohort import Cohort, Floats, Indices
from predictors.design import Design
from predictors.methods.scorers import Learner, Linear, Scorer

RESAMPLES = 1000
TUNING_SPLITS = 10


@dataclass(frozen=True)
class Trial:
    """A 70/30 split, filled and scaled by its training part alone."""

    x: Floats
    y: Indices
    test_x: Floats
    test_y: Indices
    classes: int

    def accuracy(self, learner: Learner, columns: Indices | slice = slice(None)) -> float:
        scorer = Scorer(learner, self.x[:, columns], self.y, self.classes)
        return scorer.accuracy(self.test_x[:, columns], self.test_y)


def trials_of(cohort: Cohort, count: int) -> list[Trial]:
    splitter = StratifiedShuffleSplit if cohort.patients is None else GroupShuffleSplit
    design, trials = Design(cohort.predictors), []
    for train, test in splitter(count, test_size=0.3, random_state=0).split(
        cohort.x, cohort.y, cohort.patients
    ):
        x = design.fit(cohort.x[train]).transform(cohort.x)
        trials.append(Trial(x[train], cohort.y[train], x[test], cohort.y[test], len(cohort.classes)))
    return trials


def resamples(count: int) -> Indices:
    return np.random.default_rng(0).integers(count, size=(RESAMPLES, count))


def median_interval(values: Floats) -> Floats:
    """The bootstrap's 95%, along the first axis. Once sorted, all columns share each resample's middle."""
    middles = np.sort(resamples(len(values)))[:, [(len(values) - 1) // 2, len(values) // 2]]
    return np.asarray(np.quantile(np.sort(values, axis=0)[middles].mean(axis=1), [0.025, 0.975], axis=0))


class Selection:
    """A predictor stays if either model's interval for any of its coefficients leaves out zero."""

    def __init__(self, cohort: Cohort, trials: Sequence[Trial]) -> None:
        # By model, end of the interval, class and column.
        self.intervals = np.array([median_interval(_slopes(trials, svm)) for svm in (False, True)])
        clear = (self.intervals[:, 0] > 0) | (self.intervals[:, 1] < 0)
        sources = Design(cohort.predictors).sources
        self.kept = np.unique(sources[clear.any(axis=(0, 1))])
        self.columns = np.flatnonzero(np.isin(sources, self.kept))


def _slopes(trials: Sequence[Trial], svm: bool) -> Floats:
    learner = partial(Linear, c=_penalty(trials[:TUNING_SPLITS], svm), l1=True, svm=svm)
    slopes = np.zeros((len(trials), trials[0].classes, trials[0].x.shape[1]))
    for row, trial in zip(slopes, trials, strict=True):
        scorer = Scorer(learner, trial.x, trial.y, trial.classes)
        if scorer.fit:
            row[scorer.seen] = scorer.fit.slopes
    return slopes


def _penalty(trials: Sequence[Trial], svm: bool) -> float:
    """A grid of powers of ten with two refinements. A tie goes to the stronger penalty."""

    @cache
    def accuracy(power: float) -> float:
        return sum(trial.accuracy(partial(Linear, c=10**power, l1=True, svm=svm)) for trial in trials)

    best = max((-2.0, -1.0, 0.0), key=accuracy)
    for step in (0.5, 0.25):
        best = max((best - step, best, best + step), key=accuracy)
    return float(10**best)
