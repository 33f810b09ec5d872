"""The quick classifiers against plain scikit-learn."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC, LinearSVC

from predictors.methods.scorers import (
    FLOOR,
    Calibrated,
    Forest,
    Linear,
    Neighbours,
    Radial,
    balanced_accuracy,
)

BALANCED = {"class_weight": "balanced", "random_state": 0}


@pytest.fixture(params=[(0.7, 0.3), (0.5, 0.3, 0.2)], ids=["two classes", "three classes"])
def table(request):
    shares = list(request.param)
    x, y = make_classification(400, 6, n_informative=4, n_classes=len(shares), weights=shares, random_state=0)
    return x[:200], y[:200], x[200:]


@pytest.mark.parametrize("svm", [False, True])
def test_linear(table, svm):
    x, y, new = table
    logistic = LogisticRegression(l1_ratio=1, solver="liblinear", tol=1e-3, **BALANCED)
    plain = OneVsRestClassifier(LinearSVC(penalty="l1", tol=1e-3, **BALANCED) if svm else logistic).fit(x, y)
    assert (Linear(x, y, l1=True, svm=svm).scores(new).argmax(axis=1) == plain.predict(new)).all()


def test_radial(table):
    x, y, new = table
    plain = SVC(gamma="auto", break_ties=True, **BALANCED).fit(x, y)
    assert (Radial(x, y).scores(new).argmax(axis=1) == plain.predict(new)).all()


def test_neighbours(table):
    x, y, new = table
    plain = KNeighborsClassifier(6).fit(x, y).predict_proba(new) / np.bincount(y)
    ours = np.exp(Neighbours(x, y, 6).scores(new)) - FLOOR
    np.testing.assert_allclose(ours, plain / plain.sum(axis=1, keepdims=True), atol=1e-12)


def test_forest_differs_only_as_another_seed_would(table):
    x, y, new = table
    one, other = (
        RandomForestClassifier(class_weight="balanced", random_state=seed).fit(x, y).predict_proba(new)
        for seed in (1, 2)
    )
    ours = np.exp(Forest(x, y, 100).scores(new)) - FLOOR
    assert np.abs(ours - one).mean() < 1.5 * np.abs(other - one).mean()


def test_balanced_accuracy(table):
    _, y, _ = table
    assert balanced_accuracy(y, y[::-1]) == pytest.approx(balanced_accuracy_score(y, y[::-1]))


def test_calibration_recovers_the_true_chances():
    random = np.random.default_rng(0)
    margins = random.normal(size=4000)
    truth, scores = expit(2 * margins - 1.5), np.outer(margins, [-0.5, 0.5])
    calibrated = Calibrated(scores, (random.random(4000) < truth).astype(int))
    np.testing.assert_allclose(calibrated.chances(scores)[:, 1], truth, atol=0.04)
