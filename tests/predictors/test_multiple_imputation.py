import numpy as np
import pytest
from sklearn.metrics import f1_score, recall_score

from predictors.cohort import Predictor
from predictors.folds import folds_of
from predictors.methods import mistakes, multiple_imputation
from predictors.methods.chained import Chain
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
    one_of_each = {key[0]: (key, learner) for key, learner in multiple_imputation.GRID.items()}
    monkeypatch.setattr(multiple_imputation, "GRID", dict(one_of_each.values()))
    monkeypatch.setattr(multiple_imputation, "SETS", 2)
    monkeypatch.setattr(multiple_imputation, "SWEEPS", 2)
    monkeypatch.setattr(
        multiple_imputation, "folds_of", lambda cohort, count=0, seed=0: folds_of(cohort, 2, seed)
    )


def test_it_finds_planted_predictors_through_gaps():
    cohort = simulated(200, gaps=0.1)
    found = study(cohort, "multiple-imputation")
    assert found.verdict.useful
    assert min(found.metrics["auc"], found.metrics["single_imputation_auc"]) > 0.85
    assert {row[0] for row in table_of(found, "Predictors")[:2]} == {"x0", "ward"}
    assert found.model.answer(cohort.x)[:, 1].mean() == pytest.approx(1 / 3, abs=0.04)
    assert len(table_of(found, "Classifiers")) == 4
    assert sum(table_of(found, "Error analysis")[0][1:-1]) == 200


def test_noise_gives_chance():
    found = study(simulated(200, signal=0, gaps=0.1), "multiple-imputation")
    assert found.metrics["auc"] == pytest.approx(0.5, abs=0.1)
    assert not found.verdict.useful


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables_give_a_model(name):
    assert_can_be_served(study(AWKWARD[name](), "multiple-imputation"))


@pytest.mark.parametrize("place", range(4))
def test_each_classifier_can_be_served(monkeypatch, place):
    monkeypatch.setattr(multiple_imputation, "GRID", dict([list(multiple_imputation.GRID.items())[place]]))
    found = study(simulated(columns=2), "multiple-imputation")
    assert found.verdict.useful
    assert_can_be_served(found)


def test_nothing_of_a_test_fold_is_learnt_from(monkeypatch):
    cohort = simulated(60, gaps=0.2)
    folds = folds_of(cohort, 2)
    monkeypatch.setattr(
        multiple_imputation, "folds_of", lambda part, count=0, seed=0: folds_of(part, 2) if count else folds
    )
    assert_blind_to_test_rows(multiple_imputation.METHOD, cohort, folds[0][1])


def test_gaps_take_seen_values_that_fit_the_patient_even_in_a_column_that_was_complete():
    truth = np.random.default_rng(0).normal(size=300)
    x = np.column_stack([truth, 2 * truth, np.digitize(truth, [-0.5, 0.5])])
    x[:40, 1:] = np.nan
    predictors = [Predictor("a"), Predictor("b"), Predictor("c", ["low", "middle", "high"])]
    chains = [Chain(5, seed) for seed in range(10)]
    sets = np.array([chain.fit_transform(x, predictors) for chain in chains])
    assert (sets[:, 40:] == x[40:]).all()
    assert set(sets[:, :, 2].ravel()) == {0, 1, 2}
    assert sets[:, :40, 1].std(axis=0).min() > 0
    assert np.corrcoef(sets[:, :40, 1].mean(axis=0), truth[:40])[0, 1] > 0.9
    new = np.array([[np.nan, -2, 0], [np.nan, 2, 2]])
    assert np.mean([chain.transform(new)[:, 0] for chain in chains], axis=0) == pytest.approx(
        [-1, 1], abs=0.3
    )


def test_bands_agree_with_scikit_learn():
    cohort, chance = simulated(), np.random.default_rng(1).random(120)
    rows = mistakes.bands(cohort, np.column_stack([1 - chance, chance])).tables[0].rows
    kept = (chance <= 0.35) | (chance >= 0.65)
    y, called = cohort.y[kept], chance[kept] > 0.5
    specificity, sensitivity = recall_score(y, called, average=None)
    expected = [kept.sum(), sensitivity, specificity, (sensitivity + specificity) / 2, f1_score(y, called)]
    assert rows[0][:2] == ["Any", 120]
    assert rows[3][0] == "65%"
    assert rows[3][1:] == pytest.approx(expected)
