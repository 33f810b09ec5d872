"""The lasso at every penalty, for one cohort or for all the fits of nested leave-one-out at once."""

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression, lasso_path

from predictors.cohort import Cohort, Floats
from predictors.design import Design
from predictors.folds import Progress

# In standard deviations of the outcome, so that no test patient shapes the grid. At 1 no predictor is left.
PENALTIES = np.geomspace(1, 0.005, 30)
LOGISTIC_PENALTIES = np.geomspace(0.5, 0.004, 10)
SETTLED = 1e-4  # the largest step of a standardised slope
MOST_SWEEPS = 300
NEVER = -30.0  # the log odds of a class that no training patient has


class Path:
    """Slopes run by penalty, column and output. A number has one output, and classes have one each."""

    def __init__(self, cohort: Cohort) -> None:
        self.design = Design(cohort.predictors).fit(cohort.x)
        fit = _logistic if cohort.classes else _linear
        self.slopes, self.intercepts = fit(self.design.transform(cohort.x), cohort)

    def scores(self, x: Floats) -> Floats:
        """By patient, penalty and output."""
        return np.asarray(np.tensordot(self.design.transform(x), self.slopes, (1, 1)) + self.intercepts)


class Equation:
    """One step of a path, in the predictors' own units. A gap counts as the mean."""

    def __init__(self, path: Path, step: int) -> None:
        self.design = path.design
        self.slopes = path.slopes[step] / self.design.scale[:, None]
        self.intercepts = path.intercepts[step] - self.design.mean @ self.slopes

    def scores(self, x: Floats) -> Floats:
        spread = self.design.spread(x)
        return np.asarray(
            np.where(np.isnan(spread), self.design.mean, spread) @ self.slopes + self.intercepts
        )

    @property
    def terms(self) -> list[int]:
        """The columns that the lasso kept, strongest first."""
        sizes = np.abs(self.slopes).max(axis=1)
        return sorted(np.flatnonzero(sizes).tolist(), key=lambda at: -sizes[at] * self.design.scale[at])


class NumberEquation(Equation):
    def predict(self, x: Floats) -> Floats:
        return self.scores(x)[:, 0]


class ClassEquation(Equation):
    def predict_proba(self, x: Floats) -> Floats:
        return np.asarray(softmax(self.scores(x), axis=1))


def without_pairs(cohort: Cohort, progress: Progress) -> Floats:
    """At [i, j], the answer for patient j at each penalty, from a fit that saw neither i nor j.

    Row i is the inner loop for patient i, and the diagonal is the outer loop. Leaving out i and then j is the
    same fit as j and then i, so it is made once; its Gram matrix serves every penalty; and all fits descend
    together. Each still fills gaps and standardises from its own patients alone.
    """
    design, everyone = Design(cohort.predictors), np.arange(len(cohort))
    pairs, width = np.column_stack(np.triu_indices(len(cohort))), len(design.names)
    grams, left_out = np.empty((width, width, len(pairs))), np.empty((2, width, len(pairs)))
    links, means, units = np.empty((width, len(pairs))), np.empty(len(pairs)), np.empty(len(pairs))
    for fit, pair in enumerate(pairs):
        kept = (everyone != pair[0]) & (everyone != pair[1])
        standard = design.fit(cohort.x[kept]).transform(cohort.x)
        x, y = standard[kept], cohort.y[kept]
        means[fit], units[fit] = y.mean(), y.std() or 1
        grams[..., fit], links[:, fit] = x.T @ x / len(y), y @ x / len(y) / units[fit]
        left_out[..., fit] = standard[pair]

    answers, slopes = np.empty((len(cohort), len(cohort), len(PENALTIES))), np.zeros_like(links)
    first, second = pairs.T
    for step in progress(range(len(PENALTIES)), "Validating"):
        _descend(slopes, grams, links, PENALTIES[step])
        both = means + units * (left_out * slopes).sum(axis=1)
        answers[second, first, step], answers[first, second, step] = both
    return answers


def _descend(slopes: Floats, grams: Floats, links: Floats, penalty: float) -> None:
    """Coordinate descent, in place, with the fits along the last axis."""
    for _ in range(MOST_SWEEPS):
        before = slopes.copy()
        for column, gram in enumerate(grams):
            # A standardised column's own product is 1. One that never varied has no pull, and stays at 0.
            pull = slopes[column] + links[column] - np.einsum("cf,cf->f", gram, slopes)
            slopes[column] = pull - pull.clip(-penalty, penalty)
        if np.abs(slopes - before).max() < SETTLED:
            return


def _linear(x: Floats, cohort: Cohort) -> tuple[Floats, Floats]:
    mean, unit = cohort.y.mean(), cohort.y.std() or 1
    _, slopes, _ = lasso_path(x, (cohort.y - mean) / unit, alphas=PENALTIES, max_iter=20_000)
    return unit * slopes.T[..., None], np.full((len(PENALTIES), 1), mean)


def _logistic(x: Floats, cohort: Cohort) -> tuple[Floats, Floats]:
    slopes = np.zeros((len(LOGISTIC_PENALTIES), x.shape[1], len(cohort.classes)))
    present, counts = np.unique(cohort.y, return_counts=True)
    intercepts = np.full((len(LOGISTIC_PENALTIES), len(cohort.classes)), NEVER)
    intercepts[:, present] = np.log(counts / counts[0])
    told = present[1:] if len(present) == 2 else present  # of two, the first is the zero of the log odds
    model = LogisticRegression(
        l1_ratio=1, solver="saga", tol=5e-3, max_iter=2000, warm_start=True, random_state=0
    )
    for step, penalty in enumerate(LOGISTIC_PENALTIES):
        model.set_params(C=1 / (penalty * len(x))).fit(x, cohort.y)
        if model.coef_.any():  # otherwise the solver stops before its intercepts have settled
            slopes[step][:, told], intercepts[step, told] = model.coef_.T, model.intercept_
    return slopes, intercepts
