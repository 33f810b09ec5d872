"""`smote` beside the plain protocol of Adamo et al., on a simulated 189 x 30 table.

Run `python -m benchmarks.methods.smote`. Both sides have the same folds, classifiers and shuffles, rank the
predictors for all four classifiers, and oversample training rows only.
"""

import numpy as np
from imblearn.over_sampling import SMOTE
from sklearn.inspection import permutation_importance
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.preprocessing import StandardScaler

from benchmarks.methods.contest import contest
from predictors.cohort import Cohort
from predictors.folds import folds_of
from predictors.methods.shuffling import SHUFFLES
from predictors.methods.smote import classifiers
from predictors.study import study

CLASSES = ("low", "medium", "high")


def simulated() -> Cohort:
    """Nineteen numbers and eleven diagnoses, in the paper's classes of 64, 95 and 30."""
    random = np.random.default_rng(0)
    x = np.hstack([random.normal(size=(189, 19)), random.random((189, 11)) < 0.25])
    gain = -1.5 * x[:, 0] - 0.7 * x[:, 1] - 0.5 * x[:, 2] + random.normal(size=189)
    outcomes = np.repeat(CLASSES, [64, 95, 30])[gain.argsort().argsort()].tolist()
    rows = [{f"x{at}": value for at, value in enumerate(row)} for row in x.tolist()]
    return Cohort.of(rows, outcomes, classes=CLASSES)


def plain(cohort: Cohort) -> dict[str, float]:
    def fitted(rows):
        scaler = StandardScaler().fit(x[rows])
        balanced = SMOTE(random_state=0).fit_resample(scaler.transform(x[rows]), y[rows])
        return scaler, [each.fit(*balanced) for each in classifiers(len(rows)).values()]

    x, y = cohort.x, cohort.y
    votes = np.empty((len(y), len(CLASSES)))
    for train, test in folds_of(cohort):
        scaler, fits = fitted(train)
        unseen = scaler.transform(x[test])
        votes[test] = np.mean([fit.predict_proba(unseen) for fit in fits], axis=0)
        for fit in fits:
            permutation_importance(fit, unseen, y[test], scoring=_less_error, n_repeats=SHUFFLES)
    fitted(np.arange(len(y)))
    return {
        "auc": roc_auc_score(y, votes, multi_class="ovr"),
        "balanced_accuracy": balanced_accuracy_score(y, votes.argmax(axis=1)),
    }


def ours(cohort: Cohort) -> dict[str, float]:
    figures = study(cohort, "smote").metrics
    return {name: figures[name] for name in ("auc", "balanced_accuracy")}


def _less_error(fit, x, y) -> float:
    """The Brier score, without the checks of scikit-learn's scorer, which would slow this side down."""
    return -((fit.predict_proba(x) - np.eye(len(CLASSES))[y]) ** 2).sum()


if __name__ == "__main__":
    table = simulated()
    contest("smote, on 189 x 30 simulated", lambda: ours(table), lambda: plain(table))
