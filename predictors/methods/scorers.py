"""Small classifiers that weigh the classes equally, for methods that fit thousands of them.

They are scikit-learn's solvers without the checks on each call, which take longer than such small fits.
Each gives a score for every class, which `Calibrated` turns into chances.
"""

import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from scipy.special import log_softmax, softmax
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeRegressor

from predictors.cohort import Cohort, Floats, Indices
from predictors.folds import folds_of

Learner = Callable[[Floats, Indices], Any]  # what it returns has `scores`

FLOOR = 0.05  # added to a share of votes, so that none is not taken for impossible
UNSEEN = -5.0  # the score of a class that training did not hold


@contextmanager
def unchecked() -> Iterator[None]:
    """A search tries penalties too weak to converge, and judges them by how they predict."""
    with config_context(assume_finite=True, skip_parameter_validation=True), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield


def balanced_accuracy(y: Indices, called: Indices | Floats) -> float:
    counts = np.bincount(y)
    return float((np.bincount(y, y == called)[counts > 0] / counts[counts > 0]).mean())


def grow(x: Any, y: Floats, random: np.random.RandomState, **options: Any) -> Any:
    """A bare tree on float32 rows. On indicators of classes, it splits as Gini's impurity would."""
    return DecisionTreeRegressor(random_state=random, **options).fit(x, y, check_input=False).tree_


class Linear:
    """Logistic regression or a linear SVM, of each class against the rest."""

    def __init__(self, x: Floats, y: Indices, c: float = 1, *, l1: bool = False, svm: bool = False) -> None:
        options = {"C": c, "class_weight": "balanced", "random_state": 0}
        if svm:
            solver = LinearSVC(penalty="l1" if l1 else "l2", dual=False, tol=1e-3, **options)
        else:
            solver = LogisticRegression(l1_ratio=float(l1), solver="liblinear", tol=1e-3, **options)
        two = int(y.max()) == 1
        fits = (solver.fit(x, y == k) for k in range(two, y.max() + 1))
        weights = np.array([np.append(fit.coef_, fit.intercept_) for fit in fits])
        weights = np.vstack([-weights, weights]) / 2 if two else weights
        self.slopes, self.intercepts = weights[:, :-1], weights[:, -1]

    def scores(self, x: Floats) -> Any:
        return x @ self.slopes.T + self.intercepts


class Radial:
    """An SVM. `narrowness` is the kernel's gamma, as a multiple of the usual one."""

    def __init__(self, x: Floats, y: Indices, c: float = 1, narrowness: float = 1) -> None:
        self.machine = SVC(C=c, gamma=narrowness / x.shape[1], class_weight="balanced").fit(x, y)

    def scores(self, x: Floats) -> Any:
        margins = self.machine.decision_function(x)
        return margins if margins.ndim == 2 else np.outer(margins, [-0.5, 0.5])


class Neighbours:
    """All who tie for the last place vote, so that the order of the rows decides nothing."""

    def __init__(self, x: Floats, y: Indices, count: int) -> None:
        self.x, self.last = x, min(count, len(x)) - 1
        self.votes = np.eye(y.max() + 1)[y] / np.bincount(y)

    def scores(self, x: Floats) -> Any:
        distances = cdist(x, self.x, "sqeuclidean")
        votes = (distances <= np.partition(distances, self.last)[:, [self.last]]) @ self.votes
        return np.log(votes / votes.sum(axis=1, keepdims=True) + FLOOR)


class Forest:
    """Each tree's bootstrap sample draws on the classes equally."""

    def __init__(self, x: Floats, y: Indices, trees: int, leaf: int = 1) -> None:
        counts, random = np.bincount(y), np.random.RandomState(0)
        narrow = x.astype(np.float32)
        targets = np.eye(len(counts))[y, int(len(counts) == 2) :]
        self.trees = [
            grow(narrow[rows], targets[rows], random, max_features="sqrt", min_samples_leaf=leaf)
            for rows in random.choice(len(y), (trees, len(y)), p=1 / counts[y] / len(counts))
        ]

    def scores(self, x: Floats) -> Any:
        narrow = x.astype(np.float32)
        shares = np.mean([tree.value[tree.apply(narrow), :, 0] for tree in self.trees], axis=0)
        return np.log((np.hstack([1 - shares, shares]) if shares.shape[1] == 1 else shares) + FLOOR)


class Scorer:
    """Any of the above, which can then do without columns or without some of the classes."""

    def __init__(self, learner: Learner, x: Floats, y: Indices, classes: int) -> None:
        self.classes = classes
        self.seen, places = np.unique(y, return_inverse=True)
        self.fit = learner(x, places) if x.shape[1] and len(self.seen) > 1 else None

    def scores(self, x: Floats) -> Floats:
        scores = np.full((len(x), self.classes), UNSEEN)
        scores[:, self.seen] = self.fit.scores(x) if self.fit else 0
        return scores

    def accuracy(self, x: Floats, y: Indices) -> float:
        return balanced_accuracy(y, self.scores(x).argmax(axis=1))


def inner_scores(cohort: Cohort, sets: Sequence[Floats], learners: Collection[Learner]) -> Floats:
    """By learner, patient and class, from five folds that take the `sets` of predictors in turn."""
    y, classes = cohort.y, len(cohort.classes)
    tried = np.empty((len(learners), len(y), classes))
    for turn, (train, test) in enumerate(folds_of(cohort, 5, seed=1)):
        x = sets[turn % len(sets)]
        for scores, learner in zip(tried, learners, strict=True):
            scores[test] = Scorer(learner, x[train], y[train], classes).scores(x[test])
    return tried


class Calibrated:
    """Platt's scaling, learnt from held-out scores. It puts the classes back at their true shares."""

    def __init__(self, scores: Floats, y: Indices) -> None:
        truth = np.eye(scores.shape[1])[y]
        shares = np.log(truth.sum(axis=0) + 0.5)

        def loss(guess: Floats) -> tuple[float, Floats]:
            logs = log_softmax(guess[0] * scores + shares + guess[1:], axis=1)
            errors = np.exp(logs) - truth
            # The pull toward zero keeps a few well-parted patients from making it certain.
            slope = np.append((errors * scores).sum(), errors.sum(axis=0)) + guess / 2
            return -(truth * logs).sum() + guess @ guess / 4, slope

        bounds = [(0, None)] + [(None, None)] * len(shares)
        found = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
        self.sharpness, self.offsets = float(found[0]), shares + found[1:]

    def chances(self, scores: Floats) -> Floats:
        return np.asarray(softmax(self.sharpness * scores + self.offsets, axis=1))
