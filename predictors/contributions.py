"""SHAP values of any model, by sampling the order in which a patient's predictors are revealed."""

from collections.abc import Callable

import numpy as np

from predictors.cohort import Floats

REFERENCE_PATIENTS = 16
ROWS_AT_ONCE = 20_000


def reference_of(x: Floats, answers: Floats) -> Floats:
    """A few patients from along the whole span of the answers, so that their mean is near the cohort's."""
    ranks = (np.arange(REFERENCE_PATIENTS) + 0.5) / REFERENCE_PATIENTS * len(x)
    return np.asarray(x[np.argsort(answers, kind="stable")[ranks.astype(int)]])


def shapley(answer: Callable[[Floats], Floats], x: Floats, reference: Floats) -> Floats:
    """By patient and predictor, and then by class if the answers are chances.

    A patient's values add up to their answer less the mean answer of the reference patients.
    """
    width = x.shape[1]
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(width), (len(reference), 1)), axis=1)
    orders[1::2] = width - 1 - orders[:-1:2]  # each order and its reverse, which cancels much of the noise
    revealed = orders[:, None, :] < np.arange(width + 1)[:, None]
    parts = []
    for batch in np.array_split(x, -(-len(x) * len(reference) * (width + 1) // ROWS_AT_ONCE)):
        if len(batch):
            walks = np.where(revealed, batch[:, None, None, :], reference[:, None, :])
            flat = answer(walks.reshape(-1, width))
            steps = np.diff(flat.reshape(*walks.shape[:3], *flat.shape[1:]), axis=2)
            parts.append(steps[:, np.arange(len(reference))[:, None], orders].mean(axis=1))
    return np.concatenate(parts)
