"""`lasso` beside the plain protocol of Harari et al., on a simulated 50 x 20 table.

Run `python -m benchmarks.methods.lasso`. Both sides have the same penalties, folds, forests and shuffles.
"""

import numpy as np
from scipy.stats import spearmanr
from sklearn.ensemble import RandomForestRegressor
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LassoCV
from sklearn.metrics import mean_absolute_error, r2_score
from sklearn.model_selection import LeaveOneOut
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.methods.contest import contest
from predictors.cohort import Cohort, Floats
from predictors.folds import folds_of
from predictors.methods.lasso_path import PENALTIES
from predictors.methods.lasso_sections import FOREST, FOREST_FOLDS
from predictors.methods.shuffling import SHUFFLES
from predictors.study import study


def simulated() -> Cohort:
    """Four admission tests that correlate as the paper's do, eight other numbers and eight diagnoses."""
    random = np.random.default_rng(0)
    tests = random.normal(size=(50, 1)) + 0.5 * random.normal(size=(50, 4))
    x = np.hstack([tests, random.normal(size=(50, 8)), random.random((50, 8)) < 0.3])
    y = 82 + 8 * x[:, 0] + 6 * x[:, 1] - 4 * x[:, 4] + 9 * random.normal(size=50)
    return Cohort.of([{f"x{at}": value for at, value in enumerate(row)} for row in x.tolist()], y.tolist())


def plain(cohort: Cohort) -> dict[str, float]:
    x, y = cohort.x, cohort.y
    unseen = [_lasso(x[train], y[train]).predict(x[test])[0] for train, test in LeaveOneOut().split(x)]
    _lasso(x, y)
    for train, test in folds_of(cohort, FOREST_FOLDS):
        forest = RandomForestRegressor(**FOREST).fit(x[train], y[train])
        permutation_importance(forest, x[test], y[test], scoring="neg_mean_squared_error", n_repeats=SHUFFLES)
    spearmanr(x, y)
    bounded = np.clip(unseen, *cohort.bounds)
    return {"mae": mean_absolute_error(y, bounded), "r2": r2_score(y, bounded)}


def ours(cohort: Cohort) -> dict[str, float]:
    figures = study(cohort, "lasso").metrics
    return {name: figures[name] for name in ("mae", "r2")}


def _lasso(x: Floats, y: Floats) -> Pipeline:
    return make_pipeline(StandardScaler(), LassoCV(alphas=PENALTIES * y.std(), cv=LeaveOneOut())).fit(x, y)


if __name__ == "__main__":
    table = simulated()
    contest("lasso, on 50 x 20 simulated", lambda: ours(table), lambda: plain(table))
