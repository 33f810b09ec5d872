"""Sudden, lasting changes: a second stroke, a seizure, a new medicine.

Drift is too slow to follow these. So each sitting is weighed as the start of one, for all functions
or for one alone, and the forecast moves by the size of each times its probability.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from planner.adaptive.runs import Runs
from planner.profiles import FUNCTIONS
from planner.tasks import Floats, Integers

USUAL_RATE = 0.005  # for each sitting
MISJUDGED = 0.02  # the chance that a patient is far from their assessment from the first sitting on
USUAL_SIZE, SIZE_VARIANCE = -0.6, 1.0  # in logits; most are for the worse
MOST = 3  # in the runs that are read
EVERY_FUNCTION = -1


@dataclass(frozen=True)
class Setbacks:
    sitting: Floats
    function: Integers
    size: Floats  # weighted by probability
    count: float  # the expected number
    chances: int  # the sittings at which one could have been seen

    @classmethod
    def find(cls, runs: Runs, residuals: Floats, precision: Floats, rate: float) -> Self:
        sittings = np.unique(runs.sitting)
        functions = np.arange(EVERY_FUNCTION, len(FUNCTIONS))
        sitting, function = np.tile(sittings, len(functions)), np.repeat(functions, len(sittings))
        rates = np.where(sitting == sittings[:1], MISJUDGED, rate)
        prior = np.log(rates * np.where(function == EVERY_FUNCTION, 0.7, 0.3 / len(FUNCTIONS)))
        reach = _reach(runs, sitting, function)
        prior[reach.sum(axis=0) < 2] = -np.inf  # one run alone is as likely a fluke
        later = sitting != sittings[:1]
        weighted = precision @ reach
        information = (reach * weighted).sum(axis=0) + 1 / SIZE_VARIANCE
        sizes, counts = np.zeros((MOST, len(sitting))), np.zeros(MOST)
        for turn in list(range(MOST)) * 2:  # each explains what the others leave
            sizes[turn] = 0
            pull = (residuals - reach @ sizes.sum(axis=0)) @ weighted + USUAL_SIZE / SIZE_VARIANCE
            evidence = (
                pull**2 / information - USUAL_SIZE**2 / SIZE_VARIANCE - np.log(information * SIZE_VARIANCE)
            )
            log_odds = prior - np.log(MOST) + evidence / 2
            probability = np.exp(log_odds - np.logaddexp.reduce(log_odds, initial=0))
            sizes[turn], counts[turn] = probability * pull / information, probability @ later
        return cls(sitting, function, sizes.sum(axis=0), float(counts.sum()), len(sittings[1:]))

    def effect_on(self, runs: Runs) -> Floats:
        return _reach(runs, self.sitting, self.function) @ self.size


def _reach(runs: Runs, sitting: Floats, function: Integers) -> Floats:
    touched = (function == EVERY_FUNCTION) | (runs.function[:, None] == function)
    return np.asarray(touched & (runs.sitting[:, None] >= sitting), dtype=float)
