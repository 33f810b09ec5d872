"""The parts of a report that every method has."""

import numpy as np
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_curve

from predictors.cohort import Cohort, Floats
from predictors.contributions import shapley
from predictors.model import Model
from predictors.report import Plot, Section, Series, Table

EXPLAINED_PATIENTS = 40


def accuracy(cohort: Cohort, held_out: Floats) -> Section:
    title = "Predictions for unseen patients"
    if not cohort.classes:
        ends = [cohort.y.min(), cohort.y.max()]
        order = np.argsort(held_out, kind="stable")
        series = [
            Series.of("Perfect", ends, ends, style="guide"),
            Series.of("Patients", held_out[order], cohort.y[order], style="points"),
        ]
        return Section(title, plots=[Plot("Predicted", "Observed", series)])
    curves = [Series("Chance", [[0, 0], [1, 1]], "guide")]
    calibration = [Series("Perfect", [[0, 0], [1, 1]], "guide")]
    bins = int(np.clip(len(cohort) // 25, 3, 10))
    for place, name in list(enumerate(cohort.classes))[len(cohort.classes) == 2 :]:
        truth, chances = cohort.y == place, held_out[:, place]
        curves.append(Series.of(name, *roc_curve(truth, chances)[:2]))
        seen, told = calibration_curve(truth, chances, n_bins=bins, strategy="quantile")
        calibration.append(Series.of(name, told, seen))
    plots = [
        Plot("1 - specificity", "Sensitivity", curves),
        Plot("Predicted probability", "Observed share", calibration),
    ]
    return Section(title, plots=plots)


def influence(cohort: Cohort, model: Model) -> Section:
    sample = np.random.default_rng(0).permutation(len(cohort))[:EXPLAINED_PATIENTS]
    shares = np.abs(shapley(model.answer, cohort.x[sample], model.reference))
    sizes = shares.mean(axis=(0, 2) if cohort.classes else 0)
    gaps = 100 * np.isnan(cohort.x).mean(axis=0)
    rows = [(cohort.names[place], float(sizes[place]), float(gaps[place])) for place in np.argsort(-sizes)]
    return Section(
        "Predictors",
        f"How far each moves a prediction: the mean size of its SHAP value over {len(sample)} patients. "
        "It shows what the model leans on, not what causes recovery.",
        tables=[Table(["Predictor", "Mean SHAP size", "Missing, %"], rows, bars=1)],
    )
