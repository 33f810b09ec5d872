import random

import pytest

from telerehab.outcomes import training
from telerehab.outcomes.models import Outcome
from tests.driver import settle

BALANCE = {"name": "Balance", "target": "bbs", "phase": "week_12", "predictors": ["bbs", "age", "smoker"]}


def discharged(ward, count, seed=0, **details):
    draw = random.Random(seed)
    for _ in range(count):
        case, before = ward.admit(age=draw.randint(40, 80), **details), draw.randint(5, 40)
        case.measure("admission", bbs=before, smoker=draw.choice(["no", "yes"]))
        case.measure("week_12", bbs=min(56, before + draw.randint(10, 20)))


def retrained(ward):
    ward.post("clinic/retrain")
    settle()
    return ward.get("outcomes/balance")


@pytest.fixture
def waiting(bingo_ward):
    """A patient whose outcome is still to come, in a clinic that has a model of it."""
    discharged(bingo_ward, 32)
    case = bingo_ward.admit(age=60)
    case.measure("admission", bbs=35)
    bingo_ward.put("outcomes/balance", BALANCE)
    bingo_ward.patch("outcomes/balance", {"method": "lasso"})
    settle()
    return case


def test_the_built_in_declarations_are_sound(bingo_ward):
    for code, outcome in Outcome.built_in().items():
        if outcome.target:
            bingo_ward.put(f"outcomes/our_{code}", {"name": outcome.name, **outcome.declaration})
    assert len(bingo_ward.every("outcomes")) == 17


@pytest.mark.parametrize(
    ("field", "change"),
    [
        ("phase", {"phase": "admission"}),
        ("predictors", {"predictors": ["race"]}),
        ("predictors", {"predictors": []}),
        ("classes", {"cuts": [30]}),
        ("cuts", {"cuts": [30, 20], "classes": ["a", "b", "c"]}),
        ("target", {"target": "smoker", "change": True}),
        ("cohort", {"cohort": [{"measure": "smoker", "below": 3}]}),
        ("cohort", {"cohort": [{"measure": "bbs", "level": "yes"}]}),
    ],
)
def test_an_unsound_declaration_is_refused(bingo_ward, field, change):
    assert list(bingo_ward.put("outcomes/balance", BALANCE | change, expect=400)["errors"]) == [field]


def test_it_says_how_many_more_consenting_patients_are_needed(bingo_ward):
    discharged(bingo_ward, 4)
    discharged(bingo_ward, 3, consents_to_learning=False)
    bingo_ward.put("outcomes/balance", BALANCE)
    standing = retrained(bingo_ward)
    assert (standing["served"], standing["latest"]["patients_needed"]) == (None, 26)


def test_a_prediction_follows_the_measurements_until_the_answer_is_in(waiting):
    first = waiting.predictions()["balance"]
    assert 45 < first["low"] + 1 <= first["value"] + 1 <= first["high"] + 1 <= 57
    assert (first["contributions"][0]["predictor"], first["contributions"][0]["effect"] > 0) == ("bbs", True)
    assert (first["missing"], first["uncertain"]) == (["smoker"], False)

    waiting.measure("admission", bbs=55)
    settle()
    beyond = waiting.predictions()["balance"]
    assert (beyond["value"], beyond["outside_training"], beyond["uncertain"]) == (56, ["bbs"], True)

    waiting.measure("week_12", bbs=56)
    settle()
    assert waiting.predictions() == {}


def test_unchanged_data_are_skipped_and_a_failure_keeps_the_last_good_model(waiting, monkeypatch):
    ward = waiting.ward
    assert retrained(ward)["latest"]["number"] == 1
    discharged(ward, 1, seed=1)
    with monkeypatch.context() as patch:
        patch.setattr(training, "study", lambda *_: 1 / 0)
        standing = retrained(ward)
    assert (standing["latest"]["failed"], standing["served"]["number"]) == (True, 1)
    assert waiting.predictions()["balance"]["model_version"] == 1
    assert retrained(ward)["served"]["number"] == waiting.predictions()["balance"]["model_version"] == 3


def test_a_roll_back_holds_until_it_is_released(waiting):
    ward = waiting.ward
    discharged(ward, 1, seed=1)
    retrained(ward)
    ward.patch("outcomes/balance", {"held_version": 9}, expect=400)
    ward.patch("outcomes/balance", {"held_version": 1})
    discharged(ward, 1, seed=2)
    assert retrained(ward)["latest"]["number"] == 3
    assert waiting.predictions()["balance"]["model_version"] == 1
    assert ward.patch("outcomes/balance", {"held_version": None})["served"]["number"] == 3


def test_a_changed_declaration_withdraws_its_predictions_at_once(waiting):
    waiting.ward.put("outcomes/balance", BALANCE | {"change": True})
    assert waiting.predictions() == {}
    waiting.ward.delete("outcomes/balance")
    settle()
    assert waiting.ward.every("models?outcome=balance") == []


def test_a_model_from_another_scikit_learn_is_trained_again(waiting, monkeypatch):
    monkeypatch.setattr(training, "FORMAT", "later")
    assert retrained(waiting.ward)["latest"]["number"] == 2
