"""A short equation, after Harari et al. 2020: the lasso, validated by nested leave-one-out."""

import numpy as np
from scipy.special import log_softmax
from sklearn.metrics import r2_score

from predictors.cohort import Cohort, Floats
from predictors.design import Design
from predictors.folds import LARGE, Progress, answers, folds_of, held_out
from predictors.methods import lasso_sections
from predictors.methods.lasso_path import ClassEquation, Equation, NumberEquation, Path, without_pairs
from predictors.recipe import Findings, Method

MOST_LEFT_OUT = 250  # rows
MOST_CELLS = 2500  # rows times columns; the work of nested leave-one-out grows as the square of this


def run(cohort: Cohort, progress: Progress) -> Findings:
    if reason := _why_folds(cohort):
        folds = folds_of(cohort)
        unseen = held_out(cohort, folds, lambda train, x: answers(_tuned(train), x), progress)
        final, validation = _tuned(cohort), f"{len(folds)} folds, with the penalty chosen inside each"
        notes = [f"It used {len(folds)} folds in place of the paper's nested leave-one-out, as {reason}."]
    else:
        final, unseen = nested_leave_one_out(cohort, progress)
        validation, notes = "Nested leave-one-out", []
    sections = [
        lasso_sections.equation(cohort, final),
        lasso_sections.importance(cohort, progress),
        lasso_sections.correlations(cohort),
    ]
    if cohort.classes:
        return Findings(final, unseen, validation, sections, notes)
    unseen = unseen.clip(*cohort.bounds)
    sections += lasso_sections.recovery(cohort, unseen)
    return Findings(final, unseen, validation, sections, notes, _figures(cohort, unseen, len(final.terms)))


def nested_leave_one_out(cohort: Cohort, progress: Progress) -> tuple[Equation, Floats]:
    """The whole cohort's equation, and each patient's answer at the penalty that the others chose."""
    tried, everyone = without_pairs(cohort, progress), np.arange(len(cohort))
    errors = (tried - cohort.y[:, None]) ** 2
    final = NumberEquation(Path(cohort), int(errors[everyone, everyone].sum(axis=0).argmin()))
    errors[everyone, everyone] = 0  # nobody has a say in their own penalty
    return final, tried[everyone, everyone, errors.sum(axis=1).argmin(axis=1)]


def _why_folds(cohort: Cohort) -> str | None:
    if cohort.patients is not None:
        return "one patient's rows must stay together"
    if cohort.classes:
        return "the outcome has classes, for which it fits L1 logistic regression"
    if len(cohort) > MOST_LEFT_OUT or len(cohort) * len(Design(cohort.predictors).names) > MOST_CELLS:
        return "the table is large"
    return None


def _tuned(cohort: Cohort) -> Equation:
    folds = folds_of(cohort, 3 if len(cohort) >= LARGE else 5, seed=1)
    scores = held_out(cohort, folds, lambda train, x: Path(train).scores(x))
    if cohort.classes:
        surprise = -log_softmax(scores, axis=2)[np.arange(len(cohort)), :, cohort.y]
        return ClassEquation(Path(cohort), int(surprise.sum(axis=0).argmin()))
    errors = (scores[..., 0] - cohort.y[:, None]) ** 2
    return NumberEquation(Path(cohort), int(errors.sum(axis=0).argmin()))


def _figures(cohort: Cohort, unseen: Floats, terms: int) -> dict[str, float]:
    figures = {"normalised_mae": float(np.abs(cohort.y - unseen).mean() / np.ptp(cohort.y))}
    if (free := len(cohort) - terms - 1) > 0:
        figures["adjusted_r2"] = 1 - (1 - r2_score(cohort.y, unseen)) * (len(cohort) - 1) / free
    return figures


METHOD = Method(run, most_rows=5000)
