"""What every method shares, and the default method, on simulated tables."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from predictors.cohort import CannotLearn, Cohort
from predictors.contributions import shapley
from predictors.folds import folds_of
from predictors.intervals import Intervals
from predictors.model import Model
from predictors.study import study


def simulated(size, signal, classes=()):
    draw = np.random.default_rng(3)
    x = draw.normal(size=(size, 4))
    score = signal * (x[:, 0] + (x[:, 1] > 0)) + draw.normal(size=size)
    rows = [
        {"a": a if draw.random() > 0.1 else None, "side": "left" if b > 0 else "right", "c": c, "d": d}
        for a, b, c, d in x.tolist()
    ]
    outcomes = [classes[int(each > np.median(score))] for each in score] if classes else score.tolist()
    return rows, Cohort.of(rows, outcomes, classes=classes)


@pytest.mark.parametrize("classes", [(), ("no", "yes")])
def test_noise_is_reported_as_chance(classes):
    found = study(simulated(80, 0, classes)[1])
    assert not found.verdict.useful
    assert found.metrics.get("r2", 0) < 0.05
    assert 0.3 < found.metrics.get("auc", 0.5) < 0.65


@pytest.mark.parametrize("classes", [(), ("no", "yes")])
def test_planted_predictors_are_found_and_the_stored_model_forecasts_the_same(classes):
    rows, cohort = simulated(90, 3, classes)
    found = study(cohort)
    assert found.verdict.useful
    assert {row[0] for row in found.sections[1].tables[0].rows[:2]} == {"a", "side"}

    asked = [*rows[:3], {"a": 50.0, "side": "both"}]
    forecasts = Model.loads(found.model.dumps()).forecast(asked, explain=True)
    assert forecasts == found.model.forecast(asked, explain=True)
    assert (forecasts[-1].missing, forecasts[-1].outside) == (["c", "d"], ["a", "side"])


@pytest.mark.parametrize(
    ("outcomes", "classes", "said"),
    [
        (range(12), (), "At least 18 more"),
        ([1] * 40, (), "constant"),
        (["no"] * 38 + ["yes"] * 2, ("no", "yes"), "At least 6 more"),
    ],
)
def test_a_cohort_that_cannot_teach_says_why(outcomes, classes, said):
    with pytest.raises(CannotLearn, match=said):
        Cohort.of([{"a": float(n)} for n in range(len(outcomes))], list(outcomes), classes=classes)


def test_a_patients_rows_are_never_on_both_sides_of_a_fold():
    cohort = Cohort.of(
        [{"a": n} for n in range(90)], list(range(90)), patients=[str(n // 3) for n in range(90)]
    )
    assert all(not set(train // 3) & set(test // 3) for train, test in folds_of(cohort))


@given(st.integers(0, 1000), st.integers(1, 6))
def test_shap_values_are_exact_for_a_linear_model_and_add_up_for_any(seed, width):
    draw = np.random.default_rng(seed)
    x, reference, slopes = (
        draw.normal(size=(3, width)),
        draw.normal(size=(16, width)),
        draw.normal(size=width),
    )
    assert shapley(lambda rows: rows @ slopes, x, reference) == pytest.approx(
        (x - reference.mean(0)) * slopes
    )
    shares = shapley(lambda rows: rows.prod(axis=1), x, reference)
    assert shares.sum(axis=1) == pytest.approx(x.prod(axis=1) - reference.prod(axis=1).mean())


def test_intervals_hold_eight_in_ten_where_errors_are_small_and_where_they_are_large():
    draw = np.random.default_rng(0)
    predicted = draw.uniform(1, 10, (2, 4000))
    observed = predicted * draw.normal(1, 0.2, predicted.shape)
    low, high = Intervals.learn(predicted[0], observed[0]).around(predicted[1], (0, 100))
    inside = (low <= observed[1]) & (observed[1] <= high)
    assert [inside[half].mean() for half in (predicted[1] < 5, predicted[1] > 5)] == pytest.approx(
        [0.8, 0.8], abs=0.04
    )


def test_it_is_patients_that_must_be_enough_and_not_rows():
    rows, patients = [{"x": row} for row in range(80)], [str(max(row, 19)) for row in range(80)]
    with pytest.raises(CannotLearn, match="so far 60 no, 1 yes"):
        Cohort.of(rows, ["yes"] * 20 + ["no"] * 60, classes=["no", "yes"], patients=patients)
