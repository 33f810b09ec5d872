"""What the report of `lasso` adds."""

import numpy as np
from scipy import stats
from sklearn.ensemble import RandomForestRegressor

from predictors.cohort import Cohort, Floats
from predictors.design import Design
from predictors.folds import Progress, folds_of
from predictors.methods.lasso_path import Equation
from predictors.methods.shuffling import added_error, importance_table, targets
from predictors.report import Cell, Plot, Section, Series, Table

FOREST_FOLDS = 5
FOREST = {"n_estimators": 40, "max_features": 0.5, "random_state": 0}


def equation(cohort: Cohort, fitted: Equation) -> Section:
    names, told = fitted.design.names, _told(cohort)
    lines = []
    for output, name in told.items():
        kept = [(fitted.slopes[at, output], names[at]) for at in fitted.terms if fitted.slopes[at, output]]
        terms = "".join(f" {'+' if slope > 0 else '-'} {abs(slope):.4g} * [{term}]" for slope, term in kept)
        left = {0: name, 2: f"Log odds of {name}"}.get(len(cohort.classes), f"Score of {name}")
        lines.append(f"{left} = {fitted.intercepts[output]:.4g}{terms}.")
    lines.append("Predictors are in their own units, a category is 1 or 0, and a gap counts as the mean.")
    if len(told) > 1:
        lines.append("The chances of the classes are in proportion to e raised to their scores.")
    rows: list[list[Cell]] = [["Constant", *fitted.intercepts[list(told)].tolist(), None]]
    for at in fitted.terms:
        rows.append([names[at], *fitted.slopes[at, list(told)].tolist(), float(fitted.design.mean[at])])
    return Section("The equation", " ".join(lines), [Table(["Term", *told.values(), "Mean"], rows)])


def importance(cohort: Cohort, progress: Progress) -> Section:
    folds = progress(folds_of(cohort, FOREST_FOLDS), "Ranking predictors")
    added = np.sum([_forest_error(cohort.only(train), cohort.only(test)) for train, test in folds], axis=0)
    return Section(
        "Importance",
        "Each predictor's share of the error that shuffling adds to a random forest, on unseen patients. "
        "The lasso keeps only one of two predictors that say the same; the forest can credit both.",
        [importance_table(cohort, ["Forest"], added)],
    )


def correlations(cohort: Cohort) -> Section:
    normal = not cohort.classes and stats.shapiro(cohort.y).pvalue > 0.05
    design, outcomes, told = Design(cohort.predictors), targets(cohort), _told(cohort)
    found = [
        (name, column, *each)
        for output, column in told.items()
        for name, values in zip(design.names, design.spread(cohort.x).T, strict=True)
        if (each := _correlation(values, outcomes[:, output], ranked=not normal))
    ]
    kind = "Pearson's, as the outcome looks normal" if normal else "Spearman's, as the outcome is not normal"
    return Section(
        "Correlations",
        f"{kind}. Under 0.3 is weak and over 0.5 is strong. "
        "The p values take every row for a different patient, and do not allow for the number of tests.",
        [Table(["Predictor", "With", "Correlation", "p"], sorted(found, key=lambda row: -abs(row[2])))],
    )


def recovery(cohort: Cohort, held_out: Floats) -> list[Section]:
    """Nothing, unless the outcome has an earlier score."""
    if cohort.baseline is None:
        return []
    change, error = cohort.y - cohort.x[:, cohort.names.index(cohort.baseline)], np.abs(cohort.y - held_out)
    if not (found := _correlation(change, error, ranked=True)):
        return []
    order = np.argsort(change)[: np.isfinite(change).sum()]
    points = Series.of("Patients", change[order], error[order], style="points")
    text = (
        f"Spearman's correlation is {found[0]:.2f} (p = {found[1]:.2g}). "
        "Near 0, those who recover much are predicted as well as those who recover little."
    )
    plot = Plot(f"Change from {cohort.baseline}", "Absolute error", [points])
    return [Section("Error against recovery", text, plots=[plot])]


def _told(cohort: Cohort) -> dict[int, str]:
    """The outputs that are worth showing, by their place."""
    return dict(list(enumerate(cohort.classes))[len(cohort.classes) == 2 :]) or {0: "Outcome"}


def _forest_error(train: Cohort, test: Cohort) -> Floats:
    design = Design(train.predictors).fit(train.x)
    forest = RandomForestRegressor(min_samples_leaf=max(1, len(train) // 200), **FOREST)
    forest.fit(design.transform(train.x), targets(train).squeeze())
    return added_error(lambda x: forest.predict(design.transform(x)).reshape(len(x), 1, -1), test)


def _correlation(values: Floats, others: Floats, *, ranked: bool) -> tuple[float, float] | None:
    """With its p value, over those who have the value. None where it is not defined."""
    known = ~np.isnan(values)
    if known.sum() < 3 or not (np.ptp(values[known]) and np.ptp(others[known])):
        return None
    found = (stats.spearmanr if ranked else stats.pearsonr)(values[known], others[known])
    return float(found.statistic), float(found.pvalue)
