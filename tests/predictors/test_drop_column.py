from functools import partial

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from predictors.cohort import Cohort
from predictors.design import Design
from predictors.folds import folds_of, silently
from predictors.methods import drop_column, selection
from predictors.methods.scorers import Forest
from predictors.study import study
from tests.predictors.classed import (
    AWKWARD,
    assert_blind_to_test_rows,
    assert_can_be_served,
    simulated,
    table_of,
)


@pytest.fixture(autouse=True)
def _fewer_repeats(monkeypatch):
    monkeypatch.setattr(drop_column, "SPLITS", 6)
    monkeypatch.setattr(selection, "TUNING_SPLITS", 1)
    monkeypatch.setitem(drop_column.LEARNERS, "Random forest", partial(Forest, trees=8))
    monkeypatch.setattr(drop_column, "folds_of", lambda cohort, count=0, seed=0: folds_of(cohort, 2, seed))


def test_planted_predictors_are_primary():
    cohort = simulated(200, gaps=0.05)
    found = study(cohort, "drop-column")
    assert found.verdict.useful
    assert {row[0] for row in table_of(found, "Primary") if row[1] == "Primary"} == {"x0", "ward"}
    assert found.model.answer(cohort.x)[:, 1].mean() == pytest.approx(1 / 3, abs=0.04)


def test_noise_gives_chance():
    found = study(simulated(200, 12, signal=0), "drop-column")
    assert found.metrics["auc"] == pytest.approx(0.5, abs=0.1)
    assert not found.verdict.useful


def test_with_nothing_selected_everyone_gets_the_base_rate(monkeypatch):
    monkeypatch.setattr(selection, "_penalty", lambda trials, svm: 1e-4)
    found = study(simulated(), "drop-column")
    assert found.metrics["selected_predictors"] == 0
    assert not found.verdict.useful
    assert found.model.forecast([{"x0": 3}])[0].chances["1"] == pytest.approx(1 / 3, abs=0.01)
    assert_can_be_served(found)


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables_give_a_model(name):
    assert_can_be_served(study(AWKWARD[name](), "drop-column"))


def test_nothing_of_a_test_fold_is_learnt_from(monkeypatch):
    cohort = simulated(80, gaps=0.1)
    folds = folds_of(cohort, 2)
    monkeypatch.setattr(
        drop_column, "folds_of", lambda part, count=0, seed=0: folds_of(part, 2) if count else folds
    )
    assert_blind_to_test_rows(drop_column.METHOD, cohort, folds[0][1])


def test_dropping_a_column_agrees_with_scikit_learn():
    full = simulated(gaps=0.1)
    cohort = Cohort(full.predictors[:-1], full.x[:, :-1], full.y, full.classes)
    trials = selection.trials_of(cohort, 4)
    chosen = selection.Selection(cohort, trials)
    chosen.kept = chosen.columns = np.arange(3)
    ours = drop_column.accuracies(trials, chosen, Design(cohort.predictors).sources, silently)
    logistic = LogisticRegression(solver="liblinear", class_weight="balanced", tol=1e-3)
    model = make_pipeline(SimpleImputer(), StandardScaler(), logistic)
    splits = StratifiedShuffleSplit(4, test_size=0.3, random_state=0)
    for place, columns in enumerate([[0, 1, 2], [1, 2], [0, 2], [0, 1]]):
        plain = cross_val_score(model, cohort.x[:, columns], cohort.y, cv=splits, scoring="balanced_accuracy")
        assert ours[:, 0, place] == pytest.approx(plain)


@pytest.mark.parametrize("count", [9, 100])
def test_the_interval_of_a_median_agrees_with_the_plain_bootstrap(count):
    values = np.sort(np.random.default_rng(0).normal(size=(count, 3)), axis=0)
    plain = np.quantile(np.median(values[selection.resamples(count)], axis=1), [0.025, 0.975], axis=0)
    np.testing.assert_allclose(selection.median_interval(values[::-1]), plain)
