"""Grouping patients by their PRE profiles, with expectation maximisation."""

import itertools
from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.mixture import GaussianMixture

from planner.mixture import Cluster, as_matrix
from planner.profiles import Profile
from planner.tasks import Floats

MOST_CLUSTERS = 6
PATIENTS_PER_CLUSTER = 15  # with fewer, a cluster's task scores would be noise
VARIANCE_FLOOR = 0.25  # ratings are whole numbers, so a cluster could shrink onto one of them


def fit(profiles: Sequence[Profile], previous: Sequence[Cluster] = ()) -> list[Cluster]:
    """As many clusters as the data support, by BIC, labelled like the nearest previous ones."""
    if not profiles:
        return []
    points = as_matrix(profiles)
    points = points[np.lexsort(points.T)]  # the order of admission must not matter
    largest = min(MOST_CLUSTERS, len(points) // PATIENTS_PER_CLUSTER, len(np.unique(points, axis=0)))
    if largest < 2:
        shares, means, variances = [1.0], points.mean(axis=0)[None], points.var(axis=0)[None] + VARIANCE_FLOOR
    else:
        best = min((_em(points, size) for size in range(1, largest + 1)), key=lambda em: em.bic(points))
        shares, means, variances = best.weights_.tolist(), best.means_, best.covariances_
    parts = zip(_labels(means, previous), shares, means.tolist(), variances.tolist(), strict=True)
    return sorted(itertools.starmap(Cluster, parts), key=lambda cluster: cluster.label)


def _em(points: Floats, size: int) -> GaussianMixture:
    em = GaussianMixture(size, covariance_type="diag", reg_covar=VARIANCE_FLOOR, n_init=3, random_state=0)
    return em.fit(points)


def _labels(means: Floats, previous: Sequence[Cluster]) -> list[int]:
    labels = {}
    if previous:
        pairs = linear_sum_assignment(cdist(means, [cluster.means for cluster in previous], "sqeuclidean"))
        labels = {int(new): previous[old].label for new, old in zip(*pairs, strict=True)}
    fresh = itertools.count(max((cluster.label for cluster in previous), default=0) + 1)
    for index in np.argsort(means.sum(axis=1)).tolist():  # mildest first
        if index not in labels:
            labels[index] = next(fresh)
    return [labels[index] for index in range(len(means))]
