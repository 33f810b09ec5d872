"""Multiple imputation on a simulated table of the paper's size, 368 patients by 35 predictors.

Both sides have the same folds, sets, sweeps and settings to try. As in the paper, the plain side grows ten
trees for each equation and tunes on each set. It computes no SHAP values, and ours does.
"""

import warnings
from unittest.mock import patch

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.methods.contest import contest
from predictors import metrics
from predictors.cohort import Cohort
from predictors.folds import folds_of, held_out
from predictors.methods import multiple_imputation
from predictors.study import study

SETS, SWEEPS = 2, 2  # of 10 and 5
ROWS, COLUMNS, GAPPY_COLUMNS = 368, 35, 20
BALANCED = {"class_weight": "balanced", "random_state": 0}
GRID = [
    *(
        LogisticRegression(C=c, l1_ratio=1, solver="liblinear", tol=1e-3, **BALANCED)
        for c in (0.03, 0.1, 0.3, 1, 10)
    ),
    *(KNeighborsClassifier(k) for k in (3, 6, 10)),
    *(RandomForestClassifier(20, min_samples_leaf=leaf, **BALANCED) for leaf in (3, 7, 14)),
    *(SVC(C=c, gamma=gamma / COLUMNS, **BALANCED) for c, gamma in ((1, 0.1), (10, 0.1), (1, 1))),
]


def simulated():
    random = np.random.default_rng(0)
    x = random.normal(size=(ROWS, COLUMNS)) + random.normal(size=(ROWS, 5))[:, np.arange(COLUMNS) % 5]
    walks = x[:, :5] @ [1.2, 0.8, 0.6, -0.5, 0.4] + random.logistic(size=ROWS) > 2.2
    gaps = (random.random(x.shape) < 0.12) & (np.arange(COLUMNS) < GAPPY_COLUMNS)
    rows = [{f"x{place}": value for place, value in enumerate(row)} for row in np.where(gaps, None, x)]
    return Cohort.of(rows, np.where(walks, "yes", "no").tolist(), classes=["no", "yes"])


def chained(seed):
    forest = RandomForestRegressor(10, max_features=1 / 3, min_samples_leaf=5, random_state=seed)
    return IterativeImputer(forest, max_iter=SWEEPS, skip_complete=True, random_state=seed)


def chances(imputer, train, x):
    prepare = make_pipeline(StandardScaler(), imputer)
    known = prepare.fit_transform(train.x)
    search = GridSearchCV(
        Pipeline([("model", GRID[0])]),
        {"model": GRID},
        scoring="balanced_accuracy",
        cv=folds_of(train, 5, seed=1),
        refit=False,
    )
    best = search.fit(known, train.y).best_params_["model"]
    return (
        CalibratedClassifierCV(best, ensemble=False).fit(known, train.y).predict_proba(prepare.transform(x))
    )


def pooled(train, x):
    return np.mean([chances(chained(seed), train, x) for seed in range(SETS)], axis=0)


def plain(cohort):
    folds = folds_of(cohort)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the sweeps are fixed
        unseen = held_out(cohort, folds, pooled)
        single = held_out(cohort, folds, lambda train, x: chances(KNNImputer(), train, x))
        pooled(cohort, cohort.x[:1])  # the model that would be served
    return shown(metrics.measure(cohort, unseen) | {"single_imputation_auc": metrics.auc(cohort, single)})


def ours(cohort):
    with patch.multiple(multiple_imputation, SETS=SETS, SWEEPS=SWEEPS):
        return shown(study(cohort, "multiple-imputation").metrics)


def shown(figures):
    return {name: figures[name] for name in ("auc", "balanced_accuracy", "brier", "single_imputation_auc")}


if __name__ == "__main__":
    table = simulated()
    name = f"multiple-imputation, simulated {ROWS} x {COLUMNS}, {SETS} sets of {SWEEPS} sweeps"
    contest(name, lambda: ours(table), lambda: plain(table))
