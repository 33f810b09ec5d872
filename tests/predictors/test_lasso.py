"""The `lasso` method, on simulated cohorts."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.inspection import permutation_importance
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from predictors.cohort import Cohort
from predictors.folds import silently
from predictors.methods import shuffling
from predictors.methods.lasso import nested_leave_one_out
from predictors.methods.lasso_path import (
    LOGISTIC_PENALTIES,
    PENALTIES,
    ClassEquation,
    NumberEquation,
    Path,
    without_pairs,
)
from predictors.model import Model
from predictors.study import study


def simulated(size, *, signal=1, others=4, seed=0):
    random = np.random.default_rng(seed)
    berg, age, bleed = random.uniform(0, 56, size), random.normal(60, 12, size), random.random(size) < 0.4
    rows = [
        {"berg": berg[at], "age": age[at], "stroke": "bleed" if bleed[at] else "clot"}
        | {f"other {each}": random.normal() if random.random() > 0.1 else None for each in range(others)}
        for at in range(size)
    ]
    return rows, 50 + signal * (0.8 * berg - 0.5 * age - 10 * bleed) + random.normal(0, 3, size)


def section(found, title):
    return next(each for each in found.sections if each.title == title)


def plain_answers(cohort, without, patient):
    x, y = np.delete(cohort.x, without, axis=0), np.delete(cohort.y, without)
    design = make_pipeline(SimpleImputer(), StandardScaler()).fit(x)
    fits = [Lasso(each * y.std(), tol=1e-8).fit(design.transform(x), y) for each in PENALTIES]
    return [fit.predict(design.transform(cohort.x[[patient]]))[0] for fit in fits]


@pytest.fixture(scope="module")
def planted():
    return study(Cohort.of(*simulated(60), baseline="berg"), "lasso")


def test_the_equation_finds_the_planted_slopes_in_their_own_units(planted):
    slopes = {term: slope for term, slope, _ in section(planted, "The equation").tables[0].rows}

    assert (planted.validation, planted.notes, planted.verdict.useful) == ("Nested leave-one-out", [], True)
    assert [slopes["berg"], slopes["age"], slopes["stroke = clot"]] == pytest.approx([0.8, -0.5, 10], rel=0.2)
    assert 0.85 < planted.metrics["adjusted_r2"] < planted.metrics["r2"]
    span = np.ptp(simulated(60)[1])
    assert planted.metrics["normalised_mae"] == pytest.approx(planted.metrics["mae"] / span, rel=2e-3)


def test_the_printed_equation_is_what_the_stored_model_predicts(planted):
    (_, constant, _), *terms = section(planted, "The equation").tables[0].rows
    given = {"berg": 30, "age": 70, "stroke = clot": 1}
    by_hand = constant + sum(slope * given.get(term, mean) for term, slope, mean in terms)

    [forecast] = Model.loads(planted.model.dumps()).forecast([{"berg": 30, "age": 70, "stroke": "clot"}])

    assert forecast.value == pytest.approx(by_hand)


def test_the_report_ranks_the_planted_predictors_first(planted):
    ranked = [row[0] for row in section(planted, "Importance").tables[0].rows]
    name, _, correlation, _ = section(planted, "Correlations").tables[0].rows[0]

    assert set(ranked[:3]) == {"berg", "age", "stroke"}
    assert (name, correlation > 0.7) == ("berg", True)
    assert len(section(planted, "Error against recovery").plots[0].series[0].points) == 60


def test_noise_is_not_useful():
    found = [study(Cohort.of(*simulated(50, signal=0, others=12, seed=seed)), "lasso") for seed in range(5)]

    assert not any(each.verdict.useful for each in found)
    assert np.mean([each.metrics["r2"] for each in found]) < 0


@pytest.mark.parametrize(("count", "signal"), [(2, 1), (4, 1), (2, 0)])
def test_classes_are_told_by_logistic_regression(count, signal):
    found = study(Cohort.of(*simulated(100, signal=signal)).in_classes(count), "lasso")

    assert found.verdict.useful == bool(signal)
    assert found.metrics["auc"] > 0.8 if signal else found.metrics["auc"] < 0.62
    assert "L1 logistic regression" in found.notes[0]
    assert Model.loads(found.model.dumps()).answer(found.model.reference).sum(axis=1) == pytest.approx(1)


def test_a_patients_repeated_rows_do_not_pass_for_a_signal():
    rows, y = simulated(30, signal=0, others=20)
    found = study(Cohort.of(rows * 3, [*y] * 3, patients=[str(at) for at in range(30)] * 3), "lasso")

    assert not found.verdict.useful
    assert "rows must stay together" in found.notes[0]


def test_more_columns_than_rows():
    rows, y = simulated(30, others=90)
    found = study(Cohort.of([{**rows[0], "rare": 1}, {**rows[1], "rare": 2}, *rows[2:]], y), "lasso")

    assert "the table is large" in found.notes[0]
    assert section(found, "The equation").tables[0].rows[1][0] == "berg"
    assert json.dumps([asdict(each) for each in found.sections], allow_nan=False)


def test_shared_fits_agree_with_scikit_learn():
    cohort = Cohort.of(*simulated(30))
    tried, path = without_pairs(cohort, silently), Path(cohort)
    final = [NumberEquation(path, step).predict(cohort.x[[4]])[0] for step in range(len(PENALTIES))]

    for outer, inner in [(0, 0), (3, 17), (17, 3), (29, 28)]:
        assert tried[outer, inner] == pytest.approx(plain_answers(cohort, [outer, inner], inner), abs=0.01)
    assert final == pytest.approx(plain_answers(cohort, [], 4), abs=0.05)


@pytest.mark.parametrize("count", [2, 3])
def test_the_logistic_path_agrees_with_separate_fits(count):
    cohort = Cohort.of(*simulated(90, signal=0.3)).in_classes(count)
    path = Path(cohort)

    for step in (3, 6):
        strength = 1 / (LOGISTIC_PENALTIES[step] * len(cohort))
        fit = LogisticRegression(C=strength, l1_ratio=1, solver="saga", max_iter=5000, random_state=0)
        plain = make_pipeline(SimpleImputer(), StandardScaler(), fit).fit(cohort.x, cohort.y)
        chances = ClassEquation(path, step).predict_proba(cohort.x)
        assert chances == pytest.approx(plain.predict_proba(cohort.x), abs=0.02)


def test_a_patients_outcome_has_no_bearing_on_their_own_answer():
    cohort = Cohort.of(*simulated(30))
    changed = replace(cohort, y=cohort.y + 500 * (np.arange(30) == 7))
    before, after = (nested_leave_one_out(each, silently)[1] for each in (cohort, changed))

    assert after[7] == pytest.approx(before[7], abs=0.01)
    assert abs(after[8] - before[8]) > 1


@pytest.mark.parametrize("cells", [1, shuffling.CELLS_AT_ONCE])
def test_shuffling_in_batches_agrees_with_scikit_learn(monkeypatch, cells):
    monkeypatch.setattr(shuffling, "CELLS_AT_ONCE", cells)
    cohort = Cohort.of(*simulated(2000, others=0))
    fit = LinearRegression().fit(cohort.x, cohort.y)
    plain = permutation_importance(fit, cohort.x, cohort.y, scoring="neg_mean_squared_error", random_state=0)

    added = shuffling.added_error(lambda x: fit.predict(x)[:, None, None], cohort)

    assert added[:, 0] / len(cohort) == pytest.approx(plain.importances_mean, rel=0.06)
