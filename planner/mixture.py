"""A fitted mixture of cognitive profiles, as plain numbers. Using one needs no scikit-learn."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from planner.profiles import SUBFUNCTIONS, Profile
from planner.tasks import Floats


@dataclass(frozen=True)
class Cluster:
    label: int
    share: float
    means: list[float]  # in the order of SUBFUNCTIONS
    variances: list[float]


def as_matrix(profiles: Sequence[Profile]) -> Floats:
    return np.array([[profile[name] for name in SUBFUNCTIONS] for profile in profiles], dtype=float)


def memberships(clusters: Sequence[Cluster], profile: Profile) -> dict[int, float]:
    """The probability that the patient belongs to each cluster, by label, likeliest first."""
    means, variances = np.array([c.means for c in clusters]), np.array([c.variances for c in clusters])
    misfit = ((as_matrix([profile]) - means) ** 2 / variances + np.log(variances)).sum(axis=1)
    log_odds = np.log([cluster.share for cluster in clusters]) - misfit / 2
    odds = np.exp(log_odds - log_odds.max())
    return {
        clusters[index].label: float(odds[index] / odds.sum()) for index in np.argsort(-odds, stable=True)
    }


def cluster_of(clusters: Sequence[Cluster], profile: Profile) -> int:
    return next(iter(memberships(clusters, profile)))
