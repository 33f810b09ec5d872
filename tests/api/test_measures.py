from datetime import date, timedelta

import pytest

from telerehab.measures.derived import predicted_walk
from telerehab.measures.stays import stays_of
from telerehab.patients.models import Patient

GRIP = {"name": "Grip", "unit": "kg", "low": 0, "high": 90}


@pytest.fixture
def case(bingo_ward):
    return bingo_ward.admit(age=60, sex="male")


def stay_of(case):
    [stay] = stays_of(Patient.unscoped.filter(id=case.id))
    return stay


def days(counts, first=date(2026, 1, 1)):
    return [{"date": str(first + timedelta(days=n)), "steps": steps} for n, steps in enumerate(counts)]


def test_the_predicted_walk_is_enright_and_sherrills():
    assert predicted_walk("male", height=175, age=60, weight=80) == pytest.approx(573.75)
    assert predicted_walk("female", height=160, age=60, weight=65) == pytest.approx(508.95)


def test_a_list_with_faults_names_them_all_and_stores_nothing(case):
    entries = [("fim", 60), ("weight", 999), ("fim", "60"), ("smoker", "perhaps"), ("age", 3), ("bbs", True)]
    body = [{"measure": code, "phase": "admission", "value": value} for code, value in entries]
    errors = case.ward.post(f"{case.path}/measurements", body, expect=400)["errors"]
    assert list(errors) == ["1.value", "2.value", "3.value", "4.measure", "5.value"]
    assert errors["1.value"] == ["weight must be a number from 10 to 400 kg."]
    assert case.ward.every(f"{case.path}/measurements") == []


@pytest.mark.parametrize("taken_on", [None, "2026-01-01"])
def test_a_measurement_sent_again_is_corrected_and_can_be_removed(case, taken_on):
    case.measure("admission", taken_on, fim=60, smoker="YES ")
    case.measure("admission", taken_on, fim=61)
    rows = {row["measure"]: row for row in case.ward.every(f"{case.path}/measurements")}
    assert {code: row["value"] for code, row in rows.items()} == {"fim": 61, "smoker": "yes"}
    case.ward.delete(f"measurements/{rows['fim']['id']}")
    assert len(case.ward.every(f"{case.path}/measurements")) == 1


def test_a_clinics_own_measure_is_its_alone_and_keeps_fitting_its_values(case, other_ward):
    case.ward.put("measures/grip", GRIP)
    case.measure("admission", grip=40)
    assert "grip" not in [each["code"] for each in other_ward.every("measures")]
    for code, change in [("grip", {"high": 30}), ("grip", {"unit": "lb"}), ("fim", {}), ("age", {})]:
        case.ward.put(f"measures/{code}", GRIP | change, expect=409)
    assert case.ward.put("measures/grip", GRIP | {"high": 100})["high"] == 100


def test_a_device_only_raises_a_days_steps_and_staff_can_correct_them(case):
    for steps in (900, 4000, 2000):
        [day] = case.device.post("me/steps", days([steps]))["results"]
    assert day["steps"] == 4000
    case.ward.post(f"{case.path}/steps", days([400, 0]))
    assert [(day["steps"], day["worn"]) for day in case.ward.every(f"{case.path}/steps")] == [
        (400, True),
        (0, False),
    ]


def test_nothing_after_the_time_of_prediction_is_in_the_baseline(case):
    case.measure("admission", "2026-01-01", fim=50)
    case.measure("admission", "2026-01-05", fim=70, bbs=20)
    case.measure("admission", "2026-01-15", moca=25)
    case.measure("discharge", None, nihss=3)
    assert stay_of(case).baseline == {"age": 60, "sex": "male", "fim": 50, "bbs": 20}
    case.measure("discharge", "2026-01-05", fim=90)
    assert stay_of(case).baseline == {"age": 60, "sex": "male", "fim": 50}


def test_days_not_worn_are_not_days_without_steps(case):
    case.ward.post(f"{case.path}/steps", days([1000, 0] * 7 + [3000, 0] * 6))
    assert (stay_of(case).baseline["daily_steps"], stay_of(case).later("discharge").get("daily_steps")) == (
        1000,
        None,
    )
    case.ward.post(f"{case.path}/steps", days([3000], date(2026, 3, 1)))
    assert stay_of(case).later("discharge")["daily_steps"] == 3000


def test_one_scale_stands_in_for_another(case):
    case.measure("admission", fac=3, barthel_walking=15, fugl_meyer_leg=17, cirs=14, height=175, weight=80)
    case.measure("discharge", barthel_walking=15, six_minute_walk=286.875)
    before, after = stay_of(case).baseline, stay_of(case).later("discharge")
    assert [before[code] for code in ("walks_independently", "leg_motor_percent", "comorbidity_percent")] == [
        "no",
        50,
        25,
    ]
    assert (after["walks_independently"], after["six_minute_walk_percent"]) == ("yes", pytest.approx(50))


def test_a_device_does_not_undo_a_correction_of_steps(bingo_ward):
    case, day = bingo_ward.admit(), {"date": "2026-01-05", "steps": 50_000}
    case.device.post("me/steps", [day])
    bingo_ward.post(f"{case.path}/steps", [day | {"steps": 5000}])
    assert case.device.post("me/steps", [day])["results"][0]["steps"] == 5000


def test_a_number_cannot_become_a_category(bingo_ward):
    bingo_ward.put("measures/grip", {"name": "Grip", "low": 0, "high": 100})
    bingo_ward.put("measures/grip", {"name": "Grip", "levels": ["weak", "strong"]}, expect=409)


def test_an_answer_comes_neither_from_admission_nor_from_a_later_stay(bingo_ward):
    case = bingo_ward.admit()
    case.measure("admission", "2024-12-01", height=170, weight=80)
    case.measure("admission", "2025-01-01", bbs=10, fim=40)
    case.measure("discharge", "2025-02-01", fim=70)
    case.measure("admission", "2026-01-01", bbs=30)
    case.measure("discharge", "2026-02-01", bbs=55)
    [stay] = stays_of(Patient.unscoped.all())
    assert (stay.baseline["bbs"], stay.baseline["height"], stay.later("discharge")) == (10, 170, {"fim": 70})
