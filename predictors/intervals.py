"""80% intervals from the errors made on unseen patients who had a similar prediction."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from predictors.cohort import Cohort, Floats
from predictors.folds import folds_of

TAIL = 0.1
FEWEST_NEIGHBOURS = 39  # with 39, the 4th error from each end leaves out a tenth
SHARE_OF_NEIGHBOURS = 0.15


@dataclass(frozen=True)
class Intervals:
    """Errors are not alike along a scale: they shrink at its ceiling, and lean away from it."""

    predictions: Floats  # ascending
    below: Floats  # the error's quantiles around each of them
    above: Floats

    @classmethod
    def learn(cls, predicted: Floats, observed: Floats) -> Self:
        order = np.argsort(predicted, kind="stable")
        predicted, errors = predicted[order], (observed - predicted)[order]
        size = min(len(errors), max(FEWEST_NEIGHBOURS, int(SHARE_OF_NEIGHBOURS * len(errors))))
        starts = np.unique(np.linspace(0, len(errors) - size, 50).astype(int))
        windows = starts[:, None] + np.arange(size)
        # Weibull's positions are those at which a new error falls outside just as often as is asked.
        below, above = np.quantile(errors[windows], [TAIL, 1 - TAIL], axis=1, method="weibull")
        return cls(np.median(predicted[windows], axis=1), np.minimum(below, 0), np.maximum(above, 0))

    def around(self, predicted: Floats, bounds: tuple[float, float]) -> tuple[Floats, Floats]:
        low = predicted + np.interp(predicted, self.predictions, self.below)
        high = predicted + np.interp(predicted, self.predictions, self.above)
        return low.clip(*bounds), high.clip(*bounds)


def coverage(cohort: Cohort, held_out: Floats) -> dict[str, float]:
    """Each patient is tried against an interval that was made without their own error."""
    low, high = np.empty((2, len(cohort)))
    for train, test in folds_of(cohort):
        intervals = Intervals.learn(held_out[train], cohort.y[train])
        low[test], high[test] = intervals.around(held_out[test], cohort.bounds)
    inside = (low <= cohort.y) & (cohort.y <= high)
    return {"interval_coverage": float(inside.mean()), "interval_width": float((high - low).mean())}
