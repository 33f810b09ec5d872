"""How good predictions for unseen patients are, and whether they clearly beat knowing nothing."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import logit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from predictors.cohort import Cohort, Floats

# In standard errors. Folds share training patients, which makes the errors look smaller than they are.
CLEARLY = 2.5


@dataclass(frozen=True)
class Verdict:
    useful: bool
    reason: str = ""  # why not
    patients_needed: int | None = None


def chosen(cohort: Cohort, chances: Floats) -> Floats:
    """The class that is likeliest for its size, as suits balanced accuracy."""
    return np.asarray(np.argmax(chances / np.bincount(cohort.y), axis=1))


def auc(cohort: Cohort, chances: Floats) -> float:
    """For several classes, the mean of each against the rest."""
    return float(np.mean([metrics.roc_auc_score(cohort.y == k, chances[:, k]) for k in _told(cohort)]))


def measure(cohort: Cohort, held_out: Floats) -> dict[str, float]:
    y = cohort.y
    if not cohort.classes:
        return {
            "mae": float(np.abs(y - held_out).mean()),
            "baseline_mae": float(np.abs(y - np.median(y)).mean()),
            "r2": float(metrics.r2_score(y, held_out)),
        }
    shares = np.tile(np.bincount(y) / len(y), (len(y), 1))
    return {
        "auc": auc(cohort, held_out),
        "balanced_accuracy": float(metrics.balanced_accuracy_score(y, chosen(cohort, held_out))),
        "brier": float(metrics.brier_score_loss(y, held_out)),
        "baseline_brier": float(metrics.brier_score_loss(y, shares)),
        "calibration_slope": _calibration_slope(cohort, held_out),
    }


def judge(cohort: Cohort, held_out: Floats, figures: dict[str, float]) -> Verdict:
    """Knowing nothing means giving everyone the median, or each class's share."""
    count = len(cohort) if cohort.patients is None else len(np.unique(cohort.patients))
    if cohort.classes:
        # Mann and Whitney's error under chance. The mean of k classes' AUCs has k - 1 free parts.
        shares = np.bincount(cohort.y)[_told(cohort)] / len(cohort)
        variance = np.mean(1 / (12 * count * shares * (1 - shares))) / (len(cohort.classes) - 1)
        margin = (figures["auc"] - 0.5) / math.sqrt(variance)
    else:
        gains = np.abs(cohort.y - np.median(cohort.y)) - np.abs(cohort.y - held_out)
        margin = gains.mean() / (gains.std(ddof=1) or math.inf) * math.sqrt(count)
    reason = f"On {count} patients it does not clearly beat knowing nothing."
    if margin < 1:
        return Verdict(False, f"{reason} There is no sign yet that these predictors tell the outcome.")
    if margin < CLEARLY:
        needed = math.ceil(count * ((CLEARLY / margin) ** 2 - 1))
        return Verdict(False, f"{reason} If its edge holds, about {needed} more would show it.", needed)
    if cohort.classes and figures["brier"] >= figures["baseline_brier"]:
        return Verdict(False, f"{reason} It ranks them well, but its probabilities are too far off.")
    return Verdict(True)


def _told(cohort: Cohort) -> list[int]:
    return [1] if len(cohort.classes) == 2 else list(range(len(cohort.classes)))


def _calibration_slope(cohort: Cohort, chances: Floats) -> float:
    """1 if the chances mean what they say, and less if they are too bold."""
    odds = logit(chances.clip(1e-6, 1 - 1e-6))
    fits = [LogisticRegression(C=1e4).fit(odds[:, [k]], cohort.y == k) for k in _told(cohort)]
    return float(np.mean([fit.coef_[0, 0] for fit in fits]))
