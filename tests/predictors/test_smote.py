"""The `smote` method, on simulated cohorts."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler

from predictors.cohort import Cohort
from predictors.methods.smote import Panel, classifiers
from predictors.model import Model
from predictors.study import study


def simulated(sizes, *, signal=1, others=4):
    random, size = np.random.default_rng(0), sum(sizes)
    walk, ventilated = random.normal(150, 100, size), random.random(size) < 0.4
    rows = [
        {"walk": walk[at], "ventilated": "yes" if ventilated[at] else "no"}
        | {f"other {each}": random.normal() if random.random() > 0.1 else None for each in range(others)}
        for at in range(size)
    ]
    gain = signal * (2.5 * ventilated - walk / 50) + random.normal(size=size)
    classes = [f"class {at}" for at in range(len(sizes))]
    return Cohort.of(rows, np.repeat(classes, sizes)[gain.argsort().argsort()], classes=classes)


def table(found, title):
    return next(each for each in found.sections if each.title == title).tables[0].rows


@pytest.fixture(scope="module")
def planted():
    return study(simulated([64, 95, 30]), "smote")


def test_every_classifier_finds_the_planted_predictors(planted):
    importance = table(planted, "Importance")

    assert planted.verdict.useful
    assert [row[0] for row in importance[:2]] == ["walk", "ventilated"]
    assert (np.add(importance[0][1:], importance[1][1:]) > 80).all()
    assert all(row[-1] > 0.7 for row in table(planted, "The four classifiers"))


def test_confusion_matrices_count_real_patients_only(planted):
    for name, accuracy, sensitivity, _, _ in table(planted, "The four classifiers"):
        rows = np.array([row[1:] for row in table(planted, f"Confusion matrix: {name}")])

        assert rows[:, :3].sum(axis=1).tolist() == [64, 95, 30]
        assert accuracy == pytest.approx(rows[:, :3].trace() / 189)
        assert sensitivity == pytest.approx(np.mean(rows.diagonal() / [64, 95, 30]))
        assert rows[0, 4] == pytest.approx(rows[1:, 1:3].sum() / 125)


def test_the_model_survives_storing(planted):
    model = planted.model

    assert Model.loads(model.dumps()).answer(model.reference) == pytest.approx(model.answer(model.reference))
    assert json.dumps([asdict(each) for each in planted.sections], allow_nan=False)


def test_noise_scores_chance_though_a_class_is_rare():
    found = study(simulated([150, 39], signal=0, others=20), "smote")

    assert not found.verdict.useful
    assert found.metrics["auc"] == pytest.approx(0.5, abs=0.12)


def test_a_rare_class_is_not_made_to_look_common():
    everyone = simulated([1800, 200], signal=0.3)
    panel = Panel(everyone.only(np.arange(400)))

    assert panel.votes(everyone.x[400:])[..., 1].mean() > 0.2
    assert panel.predict_proba(everyone.x[400:])[:, 1].mean() == pytest.approx(0.1, abs=0.05)


def test_a_number_is_cut_into_three_even_with_more_columns_than_rows():
    wide = simulated([15, 15], others=40)
    found = study(replace(wide, y=wide.x[:, 0], classes=()), "smote")

    assert len(found.model.classes) == 3
    assert "cut into" in found.notes[0]


def test_a_training_fold_may_lack_a_class_or_hold_one_row_of_it():
    cohort = simulated([8] * 10)
    rows = np.append(np.flatnonzero(cohort.y > 1), np.flatnonzero(cohort.y == 1)[0])

    chances = Panel(cohort.only(rows)).predict_proba(cohort.x)

    assert chances.sum(axis=1) == pytest.approx(1)
    assert not chances[:, 0].any()


def test_votes_agree_with_a_plain_pipeline():
    cohort = simulated([50, 30, 20])
    train, test = cohort.only(np.arange(70)), cohort.x[70:]
    votes = Panel(train).votes(test)

    for place, classifier in enumerate(classifiers(70).values()):
        plain = make_pipeline(SimpleImputer(), StandardScaler(), SMOTE(random_state=0), classifier)
        assert votes[:, place] == pytest.approx(plain.fit(train.x, train.y).predict_proba(test), abs=1e-6)
