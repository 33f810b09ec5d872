"""Finocchi et al. 2024: a tuned classifier on each of ten imputed sets, with their chances averaged."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np
from sklearn.impute import KNNImputer

from predictors import metrics
from predictors.cohort import Cohort, Floats
from predictors.design import Design
from predictors.folds import Progress, folds_of, held_out
from predictors.methods import mistakes
from predictors.methods.chained import Chain
from predictors.methods.scorers import (
    Calibrated,
    Forest,
    Learner,
    Linear,
    Neighbours,
    Radial,
    Scorer,
    balanced_accuracy,
    inner_scores,
    unchecked,
)
from predictors.recipe import Findings, Method
from predictors.report import Section, Table

SETS = 10
SWEEPS = 5
ROWS_AT_ONCE = 2000  # bounds the memory that distances take
GRID: dict[tuple[str, str], Learner] = {
    **{("Logistic regression", f"C {c}"): partial(Linear, c=c, l1=True) for c in (0.03, 0.1, 0.3, 1, 10)},
    **{("Nearest neighbours", f"k {k}"): partial(Neighbours, count=k) for k in (3, 6, 10)},
    **{("Random forest", f"leaves of {n}"): partial(Forest, trees=20, leaf=n) for n in (3, 7, 14)},
    **{
        ("SVM", f"C {c}, gamma {g} / columns"): partial(Radial, c=c, narrowness=g)
        for c, g in ((1, 0.1), (10, 0.1), (1, 1))
    },
}


class Tuned:
    """The classifier with the best balanced accuracy in five inner folds, fitted to each set.

    The inner folds take the sets in turn, so one search serves them all.
    """

    def __init__(self, cohort: Cohort, sets: Sequence[Floats]) -> None:
        y, classes = cohort.y, len(cohort.classes)
        tried = inner_scores(cohort, sets, GRID.values())
        self.accuracies = np.array([balanced_accuracy(y, scores.argmax(axis=1)) for scores in tried])
        self.choice = int(self.accuracies.argmax())
        self.calibrated = Calibrated(tried[self.choice], y)
        self.scorers = [Scorer(list(GRID.values())[self.choice], x, y, classes) for x in sets]

    def chances(self, x: Floats, turn: int = 0) -> Floats:
        return self.calibrated.chances(self.scorers[turn % len(self.scorers)].scores(x))


class Pooled:
    def __init__(self, cohort: Cohort) -> None:
        self.design = Design(cohort.predictors).fit(cohort.x)
        self.chains = [Chain(SWEEPS, seed) for seed in range(SETS)]
        sets = [
            self.design.transform(each.fit_transform(cohort.x, cohort.predictors)) for each in self.chains
        ]
        self.tuned = Tuned(cohort, sets if np.isnan(cohort.x).any() else sets[:1])

    def by_set(self, x: Floats) -> Floats:
        """By patient, set and class."""
        sets = (self.design.transform(chain.transform(x)) for chain in self.chains)
        return np.stack([self.tuned.chances(each, turn) for turn, each in enumerate(sets)], axis=1)

    def predict_proba(self, x: Floats) -> Floats:
        starts = range(0, len(x), ROWS_AT_ONCE)
        return np.concatenate([self.by_set(x[start : start + ROWS_AT_ONCE]).mean(axis=1) for start in starts])


def run(cohort: Cohort, progress: Progress) -> Findings:
    folds, winners = folds_of(cohort), Counter[str]()

    def learn(train: Cohort, x: Floats) -> Floats:
        pooled = Pooled(train)
        winners[list(GRID)[pooled.tuned.choice][0]] += 1
        return pooled.by_set(x)

    with unchecked():
        by_set = held_out(cohort, folds, learn, progress)
        unseen = by_set.mean(axis=1)
        single = held_out(cohort, folds, _singly, progress) if np.isnan(cohort.x).any() else unseen
        final = Pooled(cohort)
    return Findings(
        final,
        unseen,
        f"{len(folds)} folds, with imputation and tuning inside each",
        [
            _classifiers(final.tuned, winners),
            _imputations(cohort, by_set, single),
            mistakes.bands(cohort, unseen),
            mistakes.analysis(cohort, unseen),
        ],
        [
            f"To save time the chains make {SWEEPS} sweeps, not the paper's 30, each set draws from one tree "
            f"of a column's forest, and one search of {len(GRID)} settings serves all {SETS} sets."
        ],
        {"single_imputation_auc": metrics.auc(cohort, single)},
    )


def _singly(train: Cohort, x: Floats) -> Floats:
    design = Design(train.predictors).fit(train.x)
    known, new = ((design.spread(each) - design.mean) / design.scale for each in (train.x, x))
    imputer = KNNImputer(keep_empty_features=True)
    return Tuned(train, [imputer.fit_transform(known)]).chances(imputer.transform(new))


def _classifiers(tuned: Tuned, winners: Counter[str]) -> Section:
    best: dict[str, tuple[str, str, float, int]] = {}
    for place in np.argsort(-tuned.accuracies, kind="stable"):
        name, setting = list(GRID)[place]
        best.setdefault(name, (name, setting, float(tuned.accuracies[place]), winners[name]))
    return Section(
        "Classifiers",
        "The first is the one in use. These accuracies chose it, so they flatter it.",
        [
            Table(
                ["Classifier", "Setting", "Balanced accuracy in tuning", "Folds won"],
                [*best.values()],
                bars=2,
            )
        ],
    )


def _imputations(cohort: Cohort, by_set: Floats, single: Floats) -> Section:
    title = "Multiple and single imputation"
    if not np.isnan(cohort.x).any():
        return Section(title, "No value is missing, so they agree. A new patient's gaps are still imputed.")
    ways = {"Mean of the sets": by_set.mean(axis=1), "Single imputation, from 5 neighbours": single}
    ways |= {f"Set {turn + 1}": by_set[:, turn] for turn in range(by_set.shape[1])}
    rows = [
        (name, metrics.auc(cohort, chances), balanced_accuracy(cohort.y, metrics.chosen(cohort, chances)))
        for name, chances in ways.items()
    ]
    return Section(
        title,
        "For unseen patients, with and without gaps, on the same folds.",
        [Table(["Imputation", "AUC", "Balanced accuracy"], rows)],
    )


METHOD = Method(run, most_rows=1200, classes=2)
