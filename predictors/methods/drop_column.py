"""Miller et al. 2022: L1 selection, then what three classifiers lose without each predictor that is left."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from predictors import metrics
from predictors.cohort import Cohort, Floats, Indices
from predictors.design import Design
from predictors.folds import Progress, folds_of, held_out
from predictors.methods import selection
from predictors.methods.scorers import (
    Calibrated,
    Forest,
    Learner,
    Linear,
    Radial,
    Scorer,
    balanced_accuracy,
    inner_scores,
    unchecked,
)
from predictors.methods.selection import Selection, Trial, resamples, trials_of
from predictors.recipe import Findings, Method
from predictors.report import Cell, Section, Table

SPLITS = 100
FEWEST_SPLITS = 20
MOST_WORK = 15_000  # rows by predictors by one-against-the-rest fits; beyond it there are fewer splits
TREES = 30
LEARNERS: dict[str, Learner] = {
    "Logistic regression": Linear,
    "SVM": Radial,
    "Random forest": partial(Forest, trees=TREES),
}
ROLES = "Neither", "Ancillary", "Ancillary", "Primary"  # by how many of the three need the predictor


class Committee:
    """The mean chance from the three classifiers. With no predictors it gives each class's share."""

    def __init__(self, cohort: Cohort, columns: Indices) -> None:
        self.design, self.columns = Design(cohort.predictors).fit(cohort.x), columns
        x, y, classes = self.design.transform(cohort.x)[:, columns], cohort.y, len(cohort.classes)
        self.calibrations = [Calibrated(scores, y) for scores in inner_scores(cohort, [x], LEARNERS.values())]
        self.scorers = [Scorer(learner, x, y, classes) for learner in LEARNERS.values()]

    def by_classifier(self, x: Floats) -> Floats:
        """By patient, classifier and class."""
        x = self.design.transform(x)[:, self.columns]
        pairs = zip(self.calibrations, self.scorers, strict=True)
        return np.stack([calibrated.chances(scorer.scores(x)) for calibrated, scorer in pairs], axis=1)

    def predict_proba(self, x: Floats) -> Floats:
        return np.asarray(self.by_classifier(x).mean(axis=1))


def run(cohort: Cohort, progress: Progress) -> Findings:
    folds, count = folds_of(cohort), _splits(cohort)

    def learn(train: Cohort, x: Floats) -> Floats:
        return Committee(train, Selection(train, trials_of(train, count)).columns).by_classifier(x)

    with unchecked():
        unseen = held_out(cohort, folds, learn, progress)
        trials = trials_of(cohort, count)
        chosen = Selection(cohort, trials)
        final = Committee(cohort, chosen.columns)
        scores = accuracies(trials, chosen, final.design.sources, progress)
    notes = [
        f"To save time the penalties are tuned on {selection.TUNING_SPLITS} splits, "
        f"and forests have {TREES} trees."
    ]
    if count < SPLITS:
        notes.append(f"The table is large, so there are {count} splits, not the paper's {SPLITS}.")
    return Findings(
        final,
        unseen.mean(axis=1),
        f"{len(folds)} folds, with the selection inside each",
        [
            _importance(cohort, chosen, scores),
            _selection(cohort, chosen),
            _classifiers(cohort, unseen, scores),
        ],
        notes,
        {"selected_predictors": len(chosen.kept)},
    )


def accuracies(trials: Sequence[Trial], chosen: Selection, sources: Indices, progress: Progress) -> Floats:
    """By split and classifier: with all that were selected, then without each. A category goes whole."""
    subsets = [chosen.columns, *(chosen.columns[sources[chosen.columns] != each] for each in chosen.kept)]
    return np.array(
        [
            [[trial.accuracy(learner, columns) for columns in subsets] for learner in LEARNERS.values()]
            for trial in progress(trials, "Dropping columns")
        ]
    )


def _splits(cohort: Cohort) -> int:
    work = cohort.x.size * (1 if len(cohort.classes) == 2 else len(cohort.classes))
    return min(SPLITS, max(FEWEST_SPLITS, SPLITS * MOST_WORK // work))


def _importance(cohort: Cohort, chosen: Selection, scores: Floats) -> Section:
    title = "Primary and ancillary characteristics"
    if not len(chosen.kept):
        return Section(title, "No predictor was selected, so everyone is given each class's share.")
    losses = 100 * (scores[:, :, :1] - scores[:, :, 1:])
    mean = losses.mean(axis=0)
    low, high = np.quantile(
        [losses[rows].mean(axis=0) for rows in resamples(len(losses))], [0.025, 0.975], axis=0
    )
    needed = (low > 0).sum(axis=0)
    rows = [
        [
            cohort.names[chosen.kept[place]],
            ROLES[needed[place]],
            float(mean[:, place].mean()),
            *map("{:.1f} ({:.1f} to {:.1f})".format, mean[:, place], low[:, place], high[:, place]),
        ]
        for place in np.lexsort((-mean.mean(axis=0), -needed))
    ]
    return Section(
        title,
        f"Points of balanced accuracy lost without each predictor, over {len(scores)} random 70/30 splits, "
        "with 95% bootstrap intervals. All three classifiers need a primary characteristic, and one or two "
        "need an ancillary one. This is the paper's procedure, and it is optimistic: the splits overlap, so "
        "the intervals are too narrow, and the selection saw the test rows. Even noise can come out as "
        "primary. Read the table only if the model beats knowing nothing, and mind the size of each loss.",
        [Table(["Predictor", "Role", "Mean loss", *LEARNERS], rows, bars=2)],
    )


def _selection(cohort: Cohort, chosen: Selection) -> Section:
    two = len(cohort.classes) == 2
    intervals = chosen.intervals * (2 if two else 1)  # two classes' scores each hold half of the slope
    names = Design(cohort.predictors).names
    rows = [
        [
            names[column],
            cohort.classes[k],
            *("{:.2f} to {:.2f}".format(*ends + 0) for ends in intervals[:, :, k, column]),
        ]
        for column in chosen.columns
        for k in range(two, len(cohort.classes))
    ]
    return Section(
        "Selection",
        f"{len(chosen.kept)} of {len(cohort.predictors)} predictors stayed. One goes if, in both "
        "L1-penalised models, the 95% bootstrap interval of its median standardised coefficient holds zero.",
        [Table(["Predictor", "Toward", "Logistic regression", "Linear SVM"], rows)] if rows else [],
    )


def _classifiers(cohort: Cohort, unseen: Floats, scores: Floats) -> Section:
    rows: list[list[Cell]] = [
        [
            name,
            balanced_accuracy(cohort.y, metrics.chosen(cohort, unseen[:, place])),
            float(scores[:, place, 0].mean()),
        ]
        for place, name in enumerate(LEARNERS)
    ]
    return Section(
        "Classifiers",
        "Balanced accuracy. Predictions are the mean of the three.",
        [Table(["Classifier", "Selection inside the folds", "Selection first, which is optimistic"], rows)],
    )


METHOD = Method(run, most_rows=1200, classes=2)
