"""Four classifiers on oversampled classes, after Adamo et al. 2022.

The paper oversampled before it split, which puts echoes of the test patients among the training rows.
Here only training folds are oversampled.
"""

from typing import Any

import numpy as np
from imblearn.over_sampling import SMOTE
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics import confusion_matrix
from sklearn.neighbors import KNeighborsClassifier

from predictors.cohort import Cohort, Floats, Indices
from predictors.design import Design
from predictors.folds import Progress, folds_of
from predictors.methods.shuffling import added_error, importance_table
from predictors.metrics import auc
from predictors.recipe import Findings, Method
from predictors.report import Cell, Section, Table

NEIGHBOURS = 5  # that a synthetic patient may lie towards


def classifiers(size: int) -> dict[str, Any]:
    """Leaves grow with the cohort, which keeps the trees quick and small."""
    trees = {"max_features": "sqrt", "min_samples_leaf": max(2, size // 300), "random_state": 0}
    return {
        "Random forest": RandomForestClassifier(60, **trees),
        "AdaBoost": AdaBoostClassifier(n_estimators=40, random_state=0),
        "Gradient boosting": GradientBoostingClassifier(n_estimators=40, **trees),
        "Weighted kNN": KNeighborsClassifier(min(10, size // 2), weights="distance", algorithm="brute"),
    }


class Panel:
    """The four classifiers, averaged. Picking the one that validated best would flatter it."""

    def __init__(self, cohort: Cohort) -> None:
        self.design = Design(cohort.predictors).fit(cohort.x)
        x, y = _oversampled(self.design.transform(cohort.x), cohort.y)
        self.fits = {name: each.fit(x, y) for name, each in classifiers(len(cohort)).items()}
        real, inflated = (np.bincount(each, minlength=len(cohort.classes)) for each in (cohort.y, y))
        self.real_shares = real / np.maximum(inflated, 1)

    def votes(self, x: Floats) -> Floats:
        """Chances by patient, classifier and class, as if the classes were equally common."""
        designed, votes = self.design.transform(x), np.zeros((len(x), len(self.fits), len(self.real_shares)))
        for place, fit in enumerate(self.fits.values()):
            votes[:, place, fit.classes_] = fit.predict_proba(designed)
        return votes

    def corrected(self, votes: Floats) -> Floats:
        """Bayes' rule takes the average vote back to how common the classes really are."""
        weighted = votes.mean(axis=1) * self.real_shares
        return np.asarray(weighted / weighted.sum(axis=1, keepdims=True))

    def predict_proba(self, x: Floats) -> Floats:
        return self.corrected(self.votes(x))


def run(cohort: Cohort, progress: Progress) -> Findings:
    final, folds = Panel(cohort), folds_of(cohort)
    names = list(final.fits)
    votes = np.empty((len(cohort), len(names), len(cohort.classes)))
    unseen, added = np.empty((len(cohort), len(cohort.classes))), np.zeros((len(cohort.names), len(names)))
    for train, test in progress(folds, "Validating"):
        panel = Panel(cohort.only(train))
        votes[test] = panel.votes(cohort.x[test])
        unseen[test] = panel.corrected(votes[test])
        added += added_error(panel.votes, cohort.only(test))
    importance = Section(
        "Importance",
        "Each predictor's share of the error that shuffling adds to a classifier, on unseen patients.",
        [importance_table(cohort, names, added)],
    )
    sections = [*_performance(cohort, dict(zip(names, votes.swapaxes(0, 1), strict=True))), importance]
    return Findings(final, unseen, f"{len(folds)} folds, with only the training rows oversampled", sections)


def _oversampled(x: Floats, y: Indices) -> tuple[Floats, Indices]:
    """A class of one row has nothing to lie between, and stays as it is."""
    counts = np.bincount(y)
    wanted = {place: counts.max() for place, count in enumerate(counts) if count > 1}
    neighbours = min(NEIGHBOURS, counts[counts > 1].min() - 1)
    x, y = SMOTE(sampling_strategy=wanted, k_neighbors=neighbours, random_state=0).fit_resample(x, y)
    return x, y


def _performance(cohort: Cohort, votes: dict[str, Floats]) -> list[Section]:
    summary: list[list[Cell]] = []
    details = []
    for name, chances in votes.items():
        counts = confusion_matrix(cohort.y, chances.argmax(axis=1))
        right, observed, predicted = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
        rates = np.column_stack([right / observed, 1 - (predicted - right) / (len(cohort) - observed)])
        overall = rates[1] if len(cohort.classes) == 2 else rates.mean(axis=0)
        summary.append([name, float(right.sum() / len(cohort)), *overall.tolist(), auc(cohort, chances)])
        header = ["Observed", *(f"Predicted {each}" for each in cohort.classes), "Sensitivity", "Specificity"]
        rows = [(each, *counts[at].tolist(), *rates[at].tolist()) for at, each in enumerate(cohort.classes)]
        details.append(Section(f"Confusion matrix: {name}", tables=[Table(header, rows)]))
    of = f'for "{cohort.classes[1]}"' if len(cohort.classes) == 2 else "means of each class against the rest"
    text = (
        f"On unseen patients. Sensitivity, specificity and AUROC are {of}. "
        "The model averages the four, and corrects their probabilities for the oversampling."
    )
    table = Table(["Classifier", "Accuracy", "Sensitivity", "Specificity", "AUROC"], summary)
    return [Section("The four classifiers", text, [table]), *details]


METHOD = Method(run, most_rows=4000, classes=3)
