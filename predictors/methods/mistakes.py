"""Where a classifier goes wrong on unseen patients, when each is given their likeliest class."""

import numpy as np
from scipy.stats import chi2_contingency, kruskal
from scipy.stats.contingency import crosstab

from predictors.cohort import Cohort, Floats, Indices, Predictor
from predictors.report import Cell, Section, Table

BANDS = 50, 45, 40, 35, 30, 25  # percent, up to as far above a half


def bands(cohort: Cohort, chances: Floats) -> Section:
    called, rows = chances.argmax(axis=1), []
    for low in BANDS:
        kept = (chances.max(axis=1) >= 1 - low / 100) | (low == 50)
        rates = _rates(cohort.y[kept], called[kept], len(cohort.classes))
        rows.append([f"{100 - low}%" if low < 50 else "Any", int(kept.sum()), *rates])
    return Section(
        "Uncertainty bands",
        "Accuracy once the patients with the least certain predictions are set aside. Of two classes, "
        "a chance of at least 65% sets aside the band from 35% to 65%. "
        "Of more, each rate is the mean over the classes.",
        [
            Table(
                ["Least chance", "Patients kept", "Sensitivity", "Specificity", "Balanced accuracy", "F1"],
                rows,
            )
        ],
    )


def analysis(cohort: Cohort, chances: Floats) -> Section:
    called = chances.argmax(axis=1)
    names, groups = ["Right", "Wrong"], (called != cohort.y).astype(np.intp)
    if len(cohort.classes) == 2:
        names = [f"{how} called {name}" for name in cohort.classes for how in ("Rightly", "Wrongly")]
        groups += 2 * called
    rows: list[list[Cell]] = [["Patients", *np.bincount(groups, minlength=len(names)).tolist(), None]]
    for predictor, column in zip(cohort.predictors, cohort.x.T, strict=True):
        values, whose = column[~np.isnan(column)], groups[~np.isnan(column)]
        typical = [_typical(predictor, values[whose == group]) for group in range(len(names))]
        rows.append([predictor.name, *typical, _p_value(predictor, values, whose)])
    return Section(
        "Error analysis",
        "The median and quartiles, or the commonest category, of what was measured. The p-values are from "
        "Kruskal-Wallis or chi-squared tests, and are not corrected for their number.",
        [Table(["Predictor", *names, "p"], rows)],
    )


def _rates(y: Indices, called: Indices, classes: int) -> list[Cell]:
    """None where too few patients are left to tell."""
    told = np.arange(classes == 2, classes)[:, None]
    truth, said = y == told, called == told
    hits, cases, calls = (truth & said).sum(axis=1), truth.sum(axis=1), said.sum(axis=1)
    with np.errstate(invalid="ignore"):
        sensitivity = (hits / cases).mean()
        specificity = 1 - ((calls - hits) / (len(y) - cases)).mean()
        f1 = (2 * hits / (cases + calls)).mean()
    balanced = (sensitivity + specificity) / 2 if classes == 2 else sensitivity
    return [None if np.isnan(rate) else float(rate) for rate in (sensitivity, specificity, balanced, f1)]


def _typical(predictor: Predictor, values: Floats) -> str | None:
    if not len(values):
        return None
    if predictor.levels:
        counts = np.bincount(values.astype(int))
        return f"{predictor.levels[int(counts.argmax())]} ({counts.max() / len(values):.0%})"
    return "{:.4g} ({:.4g} to {:.4g})".format(*np.quantile(values, [0.5, 0.25, 0.75]))


def _p_value(predictor: Predictor, values: Floats, groups: Indices) -> float | None:
    if len(set(groups)) < 2 or len(set(values)) < 2:
        return None
    if predictor.levels:
        return float(chi2_contingency(crosstab(values, groups).count).pvalue)
    return float(kruskal(*(values[groups == group] for group in np.unique(groups))).pvalue)
