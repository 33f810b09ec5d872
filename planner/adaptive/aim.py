"""From a forecast of logits to the chance of a score in the therapeutic range."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import special

from planner.adaptive import response
from planner.adaptive.response import Normal
from planner.ranges import HIGH, LOW
from planner.tasks import Floats

FEWEST_TRIALS = 4  # with fewer, perhaps no score is in range, so aim as if there were this many


def hazard(margin: float) -> float:
    """How far, in standard deviations, a normal's mean moves once it is known to be above -margin."""
    return float(np.exp(-(margin**2) / 2 - special.log_ndtr(margin)) / np.sqrt(2 * np.pi))


class Bar(NamedTuple):
    """The logit that it takes to get so many correct. Luck makes it a random variable, near enough normal."""

    mean: float
    variance: float

    def margin(self, logits: Normal) -> Floats:
        """In standard deviations."""
        return (logits.mean - self.mean) / np.sqrt(logits.variance + self.variance)


class Expectation(NamedTuple):
    """A score in percent, and an 80% interval."""

    score: float
    low: float
    high: float


@dataclass(frozen=True)
class Target:
    trials: int
    floor: float

    @property
    def bars(self) -> tuple[Bar, Bar]:
        """For reaching the range, and for passing it."""
        return _bars(max(self.trials, FEWEST_TRIALS), self.floor)

    def chances(self, logits: Normal) -> tuple[Floats, Floats]:
        """Of an infra-therapeutic score and of a supra-therapeutic one."""
        reach, overshoot = self.bars
        return special.ndtr(-reach.margin(logits)), special.ndtr(overshoot.margin(logits))

    def miss(self, logits: Normal) -> Floats:
        infra, supra = self.chances(logits)
        # Where every configuration is all but sure to miss, the nearest wins.
        return infra + supra + 1e-6 * np.abs(logits.mean - self.bars[0].mean)

    def after_missing(self, logits: Normal, covariance: Floats, played: int, *, supra: bool) -> Normal:
        """The forecast once a run at one configuration is known to have missed the range on one side."""
        bar, sign = self.bars[supra], 1 if supra else -1
        margin, scale = sign * bar.margin(logits)[played], np.sqrt(logits.variance[played] + bar.variance)
        surprise = hazard(margin)
        gain = covariance / scale
        return Normal(
            logits.mean + sign * surprise * gain, logits.variance - surprise * (surprise + margin) * gain**2
        )

    def expectation(self, logits: Normal, configuration: int) -> Expectation:
        nodes = logits.mean[configuration] + np.sqrt(logits.variance[configuration]) * response.NODES
        counts = np.arange(self.trials + 1.0)
        chances = response.binomial(
            counts[:, None], np.full(1, self.trials), response.chance(nodes, self.floor)
        )
        mass = chances @ response.NODE_WEIGHTS
        # Each count's mass is spread over its width, or the interval would cover well over 80%.
        edges = np.concatenate([[0], counts[:-1] + 0.5, [self.trials]])
        low, high = np.interp([0.1, 0.9], np.concatenate([[0], mass.cumsum()]), edges)
        ends = (0 if low < 0.25 else low), (self.trials if high > self.trials - 0.25 else high)
        return Expectation(*(float(100 * each / self.trials) for each in (counts @ mass, *ends)))


@lru_cache(maxsize=1000)
def _bars(trials: int, floor: float) -> tuple[Bar, Bar]:
    def bar(correct: int) -> Bar:
        # At least k of n succeed when the chance is above the kth smallest of n uniform draws.
        chances = special.betaincinv(correct, trials - correct + 1, special.ndtr([-1, 0, 1]))
        low, middle, high = response.logit_of(chances, floor).tolist()
        return Bar(middle, min(middle - low, high - middle) * max(middle - low, high - middle))

    return bar(-(-LOW * trials // 100)), bar(HIGH * trials // 100 + 1)
