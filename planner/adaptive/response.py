"""From a logit to counts of correct answers, and back."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from planner.tasks import Floats

FLOORS = np.array([0, 0.12, 0.25, 0.33, 0.5])  # what guessing alone might score
MOST_TRIALS = 100  # a longer run says little more, because its trials are not independent
FLUKE = 0.005  # the chance that a run says nothing: a doorbell, a helpful relative
VAGUEST = 25.0  # the variance of a run that says next to nothing

NODES = np.linspace(-4, 4, 33)  # a standard normal, for sums in place of integrals
NODE_WEIGHTS = np.exp(-(NODES**2) / 2) / np.exp(-(NODES**2) / 2).sum()
_LOG_FACTORIAL = np.concatenate([[0], np.log(np.arange(1, MOST_TRIALS + 1)).cumsum()])


def chance(logit: Floats, floor: Floats | float) -> Floats:
    """Of answering one trial correctly."""
    return np.asarray(floor + (1 - floor) / (1 + np.exp(-np.clip(logit, -12, 12))))


def logit_of(chance: Floats, floor: Floats | float) -> Floats:
    above = np.clip((chance - floor) / (1 - floor), 1e-3, 1 - 1e-3)
    return np.log(above / (1 - above))


def binomial(correct: Floats, total: Floats, chance: Floats) -> Floats:
    wrong = total - correct
    ways = [np.interp(count, np.arange(MOST_TRIALS + 1), _LOG_FACTORIAL) for count in (total, correct, wrong)]
    likelihood: Floats = np.exp(
        ways[0] - ways[1] - ways[2] + correct * np.log(chance) + wrong * np.log1p(-chance)
    )
    return likelihood


@dataclass(frozen=True)
class Normal:
    """Independent beliefs, one for each run."""

    mean: Floats
    variance: Floats

    @property
    def nodes(self) -> Floats:
        return self.mean[:, None] + np.sqrt(self.variance)[:, None] * NODES


@dataclass(frozen=True)
class Counts:
    correct: Floats
    total: Floats

    @classmethod
    def capped(cls, correct: Floats, total: Floats) -> Self:
        scale = np.minimum(1, MOST_TRIALS / total)
        return cls(correct * scale, total * scale)

    def rough_readings(self, floor: Floats) -> Normal:
        """Each run as a noisy reading of its logit, from its counts alone."""
        share = (self.correct + 0.5) / (self.total + 1)
        above = np.maximum((share - floor) / (1 - floor), 0.5 / (self.total + 1) + floor / 5)
        share = floor + (1 - floor) * above
        slope = (1 - floor) * above * (1 - above)
        return Normal(logit_of(share, floor), share * (1 - share) / (self.total + 1) / slope**2)

    def readings(self, floor: Floats, expected: Normal) -> Normal:
        """The readings that move each expectation as the counts do (expectation propagation)."""
        nodes = expected.nodes
        weights = NODE_WEIGHTS * self._likelihood(nodes, floor)
        weights /= weights.sum(axis=1, keepdims=True)
        mean = (weights * nodes).sum(axis=1)
        variance = (weights * (nodes - mean[:, None]) ** 2).sum(axis=1)
        precision = np.clip(
            1 / (variance + 1e-6) - 1 / expected.variance, 1 / VAGUEST, self.total / 4 + 1 / VAGUEST
        )
        return Normal(mean + (mean - expected.mean) / (expected.variance * precision), 1 / precision)

    def floor_evidence(self, floor: Floats, expected: Normal) -> Floats:
        """The log likelihood of each run under each of FLOORS.

        The expectation was fitted under `floor`, so it is restated for each rival: the same chance, and
        the same spread of scores in the therapeutic range. Otherwise the present floor would always win.
        """
        likelihoods = []
        for rival in FLOORS:
            same_chance = np.maximum(chance(expected.mean, floor), rival + 0.02)
            stretch = (0.75 - floor) / (1 - floor) * (1 - rival) / (0.75 - rival)
            restated = Normal(logit_of(same_chance, rival), expected.variance * stretch**2)
            likelihoods.append(self._likelihood(restated.nodes, np.full(1, rival)) @ NODE_WEIGHTS)
        return np.asarray(np.log(likelihoods).T)

    def _likelihood(self, nodes: Floats, floor: Floats) -> Floats:
        correct, total = self.correct[:, None], self.total[:, None]
        return (1 - FLUKE) * binomial(correct, total, chance(nodes, floor[:, None])) + FLUKE / (total + 1)
