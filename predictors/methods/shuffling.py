"""Permutation importance: how much worse unseen patients are predicted once a predictor is shuffled."""

from collections.abc import Callable, Sequence

import numpy as np

from predictors.cohort import Cohort, Floats
from predictors.report import Table

SHUFFLES = 5
CELLS_AT_ONCE = 2_000_000


def targets(cohort: Cohort) -> Floats:
    """A column for a number, or one of zeros and ones for each class."""
    return np.eye(len(cohort.classes))[cohort.y] if cohort.classes else cohort.y[:, None]


def added_error(answer: Callable[[Floats], Floats], test: Cohort) -> Floats:
    """Squared error, summed over the patients, by predictor and model.

    `answer` gives a value by patient, model and column of `targets`. It is asked about many shuffled copies
    at once, because a call to a forest costs far more than a row does.
    """

    def error(copies: Floats) -> Floats:
        flat = answer(copies.reshape(-1, width))
        answers = flat.reshape(*copies.shape[:-1], *flat.shape[1:])
        return np.asarray(((answers - targets(test)[:, None]) ** 2).sum(axis=(-3, -1)))

    width = len(test.predictors)
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(len(test)), (SHUFFLES, 1)), axis=1)
    shuffled = np.eye(width, dtype=bool)[:, None, None, :]
    size = max(1, CELLS_AT_ONCE // (SHUFFLES * test.x.size))
    batches = (np.where(shuffled[at : at + size], test.x[orders], test.x) for at in range(0, width, size))
    return np.asarray(np.concatenate([error(batch).mean(axis=1) for batch in batches]) - error(test.x))


def importance_table(cohort: Cohort, models: Sequence[str], added: Floats) -> Table:
    """Each model's column adds up to 100, and the first sets the order."""
    harm = added.clip(0)
    shares = 100 * harm / np.where(harm.any(axis=0), harm.sum(axis=0), 1)
    rows = [(cohort.names[at], *shares[at].tolist()) for at in np.argsort(-added[:, 0], kind="stable")]
    return Table(["Predictor", *(f"{model}, %" for model in models)], rows, bars=1)
