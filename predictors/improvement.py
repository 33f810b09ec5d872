"""The chance of cognitive improvement: a regularised logistic regression, validated out of sample."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from scipy.stats import bootstrap, mannwhitneyu
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, brier_score_loss
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

FEWEST_PATIENTS = 30
FEWEST_PER_OUTCOME = 8  # so that every inner fold still holds both outcomes
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
INVERSE_PENALTIES = [0.003, 0.03, 0.1, 0.3, 1, 10]

Row = Mapping[str, float | None]  # an absent value, None and NaN all mean not measured
Floats = NDArray[np.float64]
Outcomes = NDArray[np.bool_]


@dataclass(frozen=True)
class Model:
    """Plain numbers, which outlive any version of scikit-learn."""

    intercept: float  # the log odds of a patient who is average in everything
    means: dict[str, float]
    slopes: dict[str, float]  # log odds per unit above the mean

    def chance(self, row: Row) -> float:
        """What was not measured counts as average."""
        terms = [slope * (_value(row, name) - self.means[name]) for name, slope in self.slopes.items()]
        return float(expit(self.intercept + np.nansum(terms)))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(**data)


@dataclass(frozen=True)
class Training:
    model: Model | None
    validation: dict[str, Any]
    useful: bool
    reason: str  # why it is not useful; empty when it is


def train(rows: Sequence[Row], improved: Sequence[bool]) -> Training:
    """Validates the whole recipe on patients that it has not seen, then fits it to everyone."""
    if len(rows) != len(improved):
        raise ValueError(f"There are {len(rows)} rows but {len(improved)} outcomes.")
    outcomes = np.array(improved, dtype=bool)
    counts: dict[str, Any] = {"rows": len(rows), "improved": int(outcomes.sum())}
    if shortage := _shortage(outcomes):
        return Training(None, counts, useful=False, reason=shortage)
    names = sorted({name for row in rows for name in row if not math.isnan(_value(row, name))})
    if not names:
        return Training(None, counts, useful=False, reason="No predictor was measured for any patient.")
    table = np.array([[_value(row, name) for name in names] for row in rows])
    chances = cross_val_predict(_recipe(), table, outcomes, cv=FOLDS, method="predict_proba")[:, 1]
    validation = counts | _metrics(outcomes, chances)
    useful = validation["auc_interval"][0] > 0.5 and validation["brier"] < validation["baseline_brier"]
    reason = "" if useful else f"On {len(rows)} patients it does not clearly beat knowing nothing."
    return Training(_fit(names, table, outcomes), validation, useful, reason)


def _value(row: Row, name: str) -> float:
    value = row.get(name)
    return math.nan if value is None else value


def _shortage(outcomes: Outcomes) -> str | None:
    better, rest = int(outcomes.sum()), int((~outcomes).sum())
    lacking = sum(max(0, FEWEST_PER_OUTCOME - count) for count in (better, rest))
    needed = max(lacking, FEWEST_PATIENTS - len(outcomes))
    if not needed:
        return None
    return (
        f"Too few finished patients: at least {needed} more needed. Training takes {FEWEST_PATIENTS}, "
        f"with {FEWEST_PER_OUTCOME} of each outcome; so far {better} improved and {rest} did not."
    )


def _recipe() -> GridSearchCV:
    """Every step that learns from data, so that none of them sees a test fold."""
    steps = make_pipeline(
        SimpleImputer(keep_empty_features=True), StandardScaler(), LogisticRegression(max_iter=1000)
    )
    return GridSearchCV(steps, {"logisticregression__C": INVERSE_PENALTIES}, scoring="neg_log_loss", cv=FOLDS)


def _fit(names: list[str], table: Floats, outcomes: Outcomes) -> Model:
    _, scaler, regression = _recipe().fit(table, outcomes).best_estimator_
    return Model(
        intercept=float(regression.intercept_[0]),
        means=dict(zip(names, scaler.mean_.tolist(), strict=True)),
        slopes=dict(zip(names, (regression.coef_[0] / scaler.scale_).tolist(), strict=True)),
    )


def _metrics(outcomes: Outcomes, chances: Floats) -> dict[str, Any]:
    """The baseline gives everyone the share who improved. The interval is a 95% bootstrap over patients."""
    share = float(outcomes.mean())
    groups = chances[outcomes], chances[~outcomes]
    interval = bootstrap(groups, _auc, n_resamples=1000, batch=50, method="percentile", rng=0)
    return {
        "folds": FOLDS.n_splits,
        "auc": round(float(_auc(*groups)), 4),
        "auc_interval": [round(float(bound), 4) for bound in interval.confidence_interval],
        "brier": round(float(brier_score_loss(outcomes, chances)), 4),
        "baseline_brier": round(share * (1 - share), 4),
        "balanced_accuracy": round(float(balanced_accuracy_score(outcomes, chances > share)), 4),
    }


def _auc(better: Floats, rest: Floats, axis: int = -1) -> Any:
    """The share of pairs that are ranked rightly, for many resamples at once."""
    pairs = better.shape[axis] * rest.shape[axis]
    return mannwhitneyu(better, rest, axis=axis, method="asymptotic").statistic / pairs
