import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from predictors.improvement import Model, train


def cohort(size, *, slope=2.0, noise_columns=3, seed=0):
    """Simulated patients whose log odds of improving rise by `slope` with each 10 points of `score`."""
    rng = np.random.default_rng(seed)
    scores = rng.normal(70, 10, size)
    rows = [
        {"score": score, **{f"noise_{n}": rng.normal() for n in range(noise_columns)}} for score in scores
    ]
    return rows, (rng.random(size) < expit(slope * (scores - 70) / 10)).tolist()


@pytest.fixture(scope="module")
def trained():
    return train(*cohort(300))


def test_it_recovers_a_known_effect(trained):
    assert (trained.useful, trained.reason) == (True, "")
    for score in (55, 70, 80):
        assert trained.model.chance({"score": score}) == pytest.approx(expit((score - 70) / 5), abs=0.08)


def test_its_validation_foretells_how_it_does_on_new_patients(trained):
    rows, improved = cohort(3000, seed=1)
    chances = np.array([trained.model.chance(row) for row in rows])
    low, high = trained.validation["auc_interval"]
    assert low < roc_auc_score(improved, chances) < high
    assert high - low < 0.12
    assert trained.validation["brier"] == pytest.approx(np.mean((chances - improved) ** 2), abs=0.03)
    assert trained.validation["baseline_brier"] == pytest.approx(0.25, abs=0.01)
    assert trained.validation["balanced_accuracy"] == pytest.approx(0.78, abs=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_noise_wide_enough_to_memorise_is_not_useful(seed):
    training = train(*cohort(60, slope=0, noise_columns=50, seed=seed))
    assert not training.useful
    assert "knowing nothing" in training.reason
    assert training.validation["auc"] < 0.7


def test_it_survives_json(trained):
    stored = json.loads(json.dumps([trained.model.to_json(), trained.validation], allow_nan=False))
    assert Model.from_json(stored[0]) == trained.model
    assert stored[1] == trained.validation


def test_the_same_patients_give_the_same_model(trained):
    assert train(*cohort(300)) == trained


def test_gaps_and_empty_or_constant_columns_are_no_obstacle():
    rows, improved = cohort(120)
    for number, row in enumerate(rows):
        row |= {"never": None, "constant": 3, "once": None if number else 1.0}
        if number % 6 == 0:
            del row["score"]
    training = train(rows, improved)
    assert training.useful
    unmeasured = training.model.chance({})
    assert training.model.chance({"never": 4, "constant": 0, "once": 9}) == pytest.approx(unmeasured)
    assert training.model.chance({"score": None}) == training.model.chance({"score": math.nan}) == unmeasured


@pytest.mark.parametrize(("better", "rest", "needed"), [(0, 0, 30), (10, 10, 10), (50, 0, 8), (3, 26, 5)])
def test_too_few_patients_give_no_model_and_say_how_many_more(better, rest, needed):
    training = train(cohort(better + rest)[0], [True] * better + [False] * rest)
    assert (training.model, training.useful) == (None, False)
    assert f"at least {needed} more" in training.reason
    assert training.validation == {"rows": better + rest, "improved": better}


def test_the_smallest_clinic_that_trains():
    assert train(cohort(30)[0], [True] * 22 + [False] * 8).model is not None


def test_nothing_measured_gives_no_model():
    training = train([{"score": None}] * 40, [True, False] * 20)
    assert (training.model, training.reason) == (None, "No predictor was measured for any patient.")


def test_rows_and_outcomes_must_pair_up():
    with pytest.raises(ValueError, match="2 rows but 1 outcomes"):
        train([{}, {}], [True])


@settings(derandomize=True, deadline=None, database=None)
@given(scores=st.lists(st.floats(-1e9, 1e9), min_size=2, max_size=2).map(sorted))
def test_a_chance_is_a_probability_that_rises_with_the_score(trained, scores):
    low, high = (trained.model.chance({"score": score}) for score in scores)
    assert 0 <= low <= high <= 1
