"""The models that `best` blends."""

from typing import Any, Self

import numpy as np
from sklearn.ensemble import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
)
from sklearn.linear_model import LassoCV, LogisticRegression, RidgeCV
from sklearn.svm import SVR

from predictors.cohort import Cohort, Floats
from predictors.design import Design
from predictors.folds import LARGE, answers

BOOSTING_FROM = 400  # rows; with fewer it only adds noise and time
BOOSTING: dict[str, Any] = {"max_depth": 4, "learning_rate": 0.07, "max_features": 0.5, "random_state": 0}


class Candidates:
    """All fitted to the same patients. `size` is the whole cohort's, so every fold has the same ones."""

    def __init__(self, cohort: Cohort, size: int) -> None:
        self.design = Design(cohort.predictors, mark_gaps=True).fit(cohort.x)
        self.bounds = (0, 1) if cohort.classes else cohort.bounds
        fit = _classifiers if cohort.classes else _regressors
        self.fits = fit(self.design.transform(cohort.x), cohort.y, size)

    def answers(self, x: Floats) -> Floats:
        """The candidates run along the last axis."""
        designed = self.design.transform(x)
        return np.stack([answers(fit, designed) for fit in self.fits.values()], axis=-1).clip(*self.bounds)


class MiddleOfTrees:
    """The trees' middle answer, which errs less than their mean where scores pile up at a ceiling."""

    def __init__(self, **options: Any) -> None:
        self.forest = ExtraTreesRegressor(**options)

    def fit(self, x: Floats, y: Floats) -> Self:
        self.forest.fit(x, y)
        return self

    def predict(self, x: Floats) -> Floats:
        narrow = x.astype(np.float32, order="C")
        each = [tree.predict(narrow, check_input=False) for tree in self.forest]
        return np.asarray(np.quantile(each, [0.35, 0.5, 0.65], axis=0).mean(axis=0))


class GuidedSVR:
    """Takes two patients to be alike when they are alike in what the lasso found to matter."""

    def __init__(self, slopes: Floats) -> None:
        weights = 0.15 + 0.85 * np.abs(slopes) / (np.abs(slopes).max() or 1)
        self.weights = weights / np.linalg.norm(weights)

    def fit(self, x: Floats, y: Floats) -> Self:
        unit = y.std() or 1
        self.machine = SVR(C=2 * unit, epsilon=0.1 * unit, gamma=0.25).fit(x * self.weights, y)
        return self

    def predict(self, x: Floats) -> Any:
        return self.machine.predict(x * self.weights)


def _regressors(x: Floats, y: Floats, size: int) -> dict[str, Any]:
    lasso = LassoCV(cv=5, alphas=25, eps=0.005, tol=1e-3, max_iter=10_000).fit(x, y)
    others = {"Ridge": RidgeCV(np.logspace(-1, 3, 15)), "Extra trees": MiddleOfTrees(**_trees(size, leaf=2))}
    if size < LARGE:
        others["Support vectors"] = GuidedSVR(lasso.coef_)
    if size >= BOOSTING_FROM:
        others["Gradient boosting"] = HistGradientBoostingRegressor(**BOOSTING)
    return {"Lasso": lasso} | {name: each.fit(x, y) for name, each in others.items()}


def _classifiers(x: Floats, y: Floats, size: int) -> dict[str, Any]:
    candidates = {
        "Logistic": LogisticRegression(C=1, max_iter=1000),
        "Extra trees": ExtraTreesClassifier(max_features=0.5, **_trees(size, leaf=3)),
    }
    if size < LARGE:
        sparse = {"l1_ratio": 1, "solver": "saga", "tol": 1e-2, "max_iter": 1000, "random_state": 0}
        candidates["Sparse logistic"] = LogisticRegression(C=2.5 / np.sqrt(len(y)), **sparse)
        candidates["Cautious logistic"] = LogisticRegression(C=0.05, max_iter=1000)
    if size >= BOOSTING_FROM:
        candidates["Gradient boosting"] = HistGradientBoostingClassifier(**BOOSTING)
    return {name: each.fit(x, y) for name, each in candidates.items()}


def _trees(size: int, *, leaf: int) -> dict[str, int]:
    """Leaves grow with the cohort, which keeps a forest quick and small."""
    return {"n_estimators": 60, "min_samples_leaf": max(leaf, size // 500), "random_state": 0}
