"""`best` beside plain scikit-learn models on real patients, on the same folds.

Run `python -m benchmarks.real_cohorts`.
"""

from pathlib import Path

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LassoCV, LogisticRegression
from sklearn.metrics import mean_absolute_error, roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.replay import DATA
from predictors.cohort import Cohort
from predictors.folds import folds_of
from predictors.study import study
from telerehab.studies.choosing import choose
from telerehab.tables.reading import Table

SMALL, SAMPLES = 50, 8
LEFT_OUT = ("RHEP24", "RASP3", "independent")


def lasso_error(cohort: Cohort) -> float:
    lasso = make_pipeline(SimpleImputer(), StandardScaler(), LassoCV())
    return mean_absolute_error(cohort.y, cross_val_predict(lasso, cohort.x, cohort.y, cv=folds_of(cohort)))


def numbers(path: Path) -> None:
    for outcome in ("fuglmeyer_w12", "cahai_w12", "barthel_w12"):
        cohort = choose(Table(path), outcome, []).cohort
        ours, theirs = study(cohort).metrics, lasso_error(cohort)
        random = np.random.default_rng(0)
        samples = [cohort.only(random.permutation(len(cohort))[:SMALL]) for _ in range(SAMPLES)]
        small = np.mean([study(each).metrics["mae"] / lasso_error(each) for each in samples])
        print(
            f"{outcome:<14} MAE {ours['mae']:.2f}, Lasso {theirs:.2f} ({ours['mae'] / theirs - 1:+.0%}), "
            f"coverage {ours['interval_coverage']:.0%}; on {SAMPLES} samples of {SMALL}: {small - 1:+.0%}"
        )


def classes(path: Path) -> None:
    table = Table(path)
    named = [name for name in table.columns if name not in LEFT_OUT]
    cohort = choose(table, "independent", named).cohort
    categories = np.array([bool(each.levels) for each in cohort.predictors])
    x = np.hstack(
        [cohort.x[:, ~categories], OneHotEncoder().fit_transform(cohort.x[:, categories]).toarray()]
    )
    ours = study(cohort).metrics
    print(f"independent    AUC {ours['auc']:.4f}, calibration slope {ours['calibration_slope']:.2f}")
    for model in LogisticRegression(), HistGradientBoostingClassifier(random_state=0):
        plain = make_pipeline(SimpleImputer(), StandardScaler(), model)
        chances = cross_val_predict(plain, x, cohort.y, cv=folds_of(cohort), method="predict_proba")
        print(f"  {type(model).__name__}: {roc_auc_score(cohort.y, chances[:, 1]):.4f}")


if __name__ == "__main__":
    with threadpool_limits(limits=1):
        numbers(DATA / "specs" / "baseline-and-week-12.csv")
        classes(DATA / "ist" / "baseline-and-outcome.csv")
