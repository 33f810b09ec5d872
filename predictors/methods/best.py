"""The default: a blend of linear and tree models, weighted by how each does in inner cross-validation."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import softmax

from predictors.cohort import Cohort, Floats
from predictors.folds import LARGE, Progress, answers, folds_of, held_out
from predictors.methods.candidates import Candidates
from predictors.recipe import Findings, Method
from predictors.report import Section, Table

EVEN_PULL = 3.0  # toward equal weights, in patients' worth of loss; few patients choose badly


class NumberBlend:
    def __init__(self, cohort: Cohort) -> None:
        tried, y = _tried(cohort), cohort.y
        unit = np.abs(tried - y[:, None]).mean(axis=0).min() or 1
        # The absolute error, rounded off at zero so that it has a slope everywhere.
        self.weights = _weights(lambda weights: np.hypot((tried @ weights - y) / unit, 0.3).sum(), tried)
        self.candidates = Candidates(cohort, len(cohort))

    def predict(self, x: Floats) -> Floats:
        return self.candidates.answers(x) @ self.weights


class ClassBlend:
    def __init__(self, cohort: Cohort) -> None:
        def surprise(chances: Floats) -> Any:
            return -np.log(chances[np.arange(len(cohort)), cohort.y] + 1e-9).sum()

        tried = _tried(cohort)
        self.weights = _weights(lambda weights: surprise(tried @ weights), tried)
        blended = tried @ self.weights
        # An average of models is timid. It is sharpened as far as the held-out patients bear out.
        power = minimize_scalar(
            lambda power: surprise(_sharpened(blended, power)) + 4 * np.log(power) ** 2, bounds=(0.2, 3)
        )
        self.sharpness = float(power.x)
        self.candidates = Candidates(cohort, len(cohort))

    def predict_proba(self, x: Floats) -> Floats:
        return _sharpened(self.candidates.answers(x) @ self.weights, self.sharpness)


def run(cohort: Cohort, progress: Progress) -> Findings:
    blend, folds = ClassBlend if cohort.classes else NumberBlend, folds_of(cohort)
    unseen = held_out(cohort, folds, lambda train, x: answers(blend(train), x), progress)
    final = blend(cohort)
    rows = list(zip(final.candidates.fits, final.weights.tolist(), strict=True))
    weights = Section("The blend", tables=[Table(["Model", "Weight"], rows, bars=1)])
    return Findings(final, unseen, f"{len(folds)} folds, with the blend chosen inside each", [weights])


def _tried(cohort: Cohort) -> Floats:
    folds = folds_of(cohort, 3 if len(cohort) >= LARGE else 5, seed=1)
    return held_out(cohort, folds, lambda train, x: Candidates(train, len(cohort)).answers(x))


def _weights(loss: Callable[[Floats], Any], tried: Floats) -> Floats:
    """Not negative, and adding up to one."""
    even = np.full(tried.shape[-1], 1 / tried.shape[-1])
    found = minimize(
        lambda weights: (loss(weights) + EVEN_PULL * ((weights - even) ** 2).sum()) / len(tried),
        even,
        bounds=[(0, 1)] * len(even),
        constraints={"type": "eq", "fun": lambda weights: weights.sum() - 1},
    )
    return np.asarray(found.x)


def _sharpened(chances: Floats, power: float) -> Floats:
    return np.asarray(softmax(power * np.log(chances.clip(1e-4)), axis=1))


METHOD = Method(run, most_rows=50_000)
