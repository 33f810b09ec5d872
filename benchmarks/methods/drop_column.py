"""Drop-column importance on a simulated table of the paper's size, 268 patients by 25 predictors.

Both sides have the same folds, splits, grid of penalties and number of trees.
"""

from functools import cache
from unittest.mock import patch

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedShuffleSplit, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from benchmarks.methods.contest import contest
from predictors import metrics
from predictors.cohort import Cohort
from predictors.folds import folds_of, held_out
from predictors.methods import drop_column, selection
from predictors.study import study

SPLITS, TUNING_SPLITS = 40, 4  # of 100 and 10
BALANCED = {"class_weight": "balanced", "random_state": 0}
CLASSIFIERS = [
    make_pipeline(StandardScaler(), LogisticRegression(solver="liblinear", tol=1e-3, **BALANCED)),
    make_pipeline(StandardScaler(), SVC(**BALANCED)),
    RandomForestClassifier(drop_column.TREES, **BALANCED),
]
SPARSE = [
    lambda c: LogisticRegression(C=c, l1_ratio=1, solver="liblinear", tol=1e-3, **BALANCED),
    lambda c: LinearSVC(C=c, penalty="l1", dual=False, tol=1e-3, **BALANCED),
]


def simulated():
    random = np.random.default_rng(0)
    x = random.normal(size=(268, 25)) + 0.5 * random.normal(size=(268, 1))
    active = x[:, :8] @ [1.5, 0.8, -0.7, 0.6, -0.5, 0.5, 0.4, -0.4] + random.logistic(size=268) > 0.5
    rows = [{f"x{place}": value for place, value in enumerate(row)} for row in x.tolist()]
    return Cohort.of(rows, np.where(active, "yes", "no").tolist(), classes=["no", "yes"])


def splits(count):
    return StratifiedShuffleSplit(count, test_size=0.3, random_state=0)


def scores(model, x, y, count):
    return cross_val_score(model, x, y, cv=splits(count), scoring="balanced_accuracy")


def interval(values, statistic):
    return np.quantile(statistic(values[selection.resamples(len(values))], axis=1), [0.025, 0.975], axis=0)


def kept_by(sparse, x, y):
    def model(power):
        return make_pipeline(StandardScaler(), sparse(10**power))

    accuracy = cache(lambda power: scores(model(power), x, y, TUNING_SPLITS).mean())
    best = max((-2, -1, 0), key=accuracy)
    for step in (0.5, 0.25):
        best = max((best - step, best, best + step), key=accuracy)
    fits = cross_validate(model(best), x, y, cv=splits(SPLITS), return_estimator=True)["estimator"]
    low, high = interval(np.array([fit[-1].coef_[0] for fit in fits]), np.median)
    return (low > 0) | (high < 0)


def fit(cohort):
    kept = np.any([kept_by(sparse, cohort.x, cohort.y) for sparse in SPARSE], axis=0)
    calibrated = [CalibratedClassifierCV(each, ensemble=False) for each in CLASSIFIERS]
    return kept, [each.fit(cohort.x[:, kept], cohort.y) for each in calibrated]


def learn(train, x):
    kept, fits = fit(train)
    return np.mean([each.predict_proba(x[:, kept]) for each in fits], axis=0)


def plain(cohort):
    figures = metrics.measure(cohort, held_out(cohort, folds_of(cohort), learn))
    x, needed = cohort.x[:, fit(cohort)[0]], []
    for model in CLASSIFIERS:
        whole = scores(model, x, cohort.y, SPLITS)
        losses = [whole - scores(model, np.delete(x, k, axis=1), cohort.y, SPLITS) for k in range(x.shape[1])]
        needed.append(interval(np.transpose(losses), np.mean)[0] > 0)
    return shown(figures, x.shape[1], np.all(needed, axis=0).sum())


def ours(cohort):
    with patch.object(drop_column, "SPLITS", SPLITS), patch.object(selection, "TUNING_SPLITS", TUNING_SPLITS):
        found = study(cohort, "drop-column")
    [roles] = next(each.tables for each in found.sections if each.title.startswith("Primary"))
    return shown(found.metrics, len(roles.rows), sum(row[1] == "Primary" for row in roles.rows))


def shown(figures, selected, primary):
    accuracy = {name: figures[name] for name in ("auc", "balanced_accuracy", "brier")}
    return accuracy | {"selected": selected, "primary": primary}


if __name__ == "__main__":
    table = simulated()
    contest(f"drop-column, simulated 268 x 25, {SPLITS} splits", lambda: ours(table), lambda: plain(table))
