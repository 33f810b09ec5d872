from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.driver import BINGO, EASIEST, HARDEST, run_of, settle


def test_adaptive_is_the_default_and_each_item_shows_what_to_expect(ward):
    case = ward.treat()
    assert ward.get(case.treatment)["difficulty_policy"] == "adaptive"
    for item in case.next()["items"]:
        assert item["expected"]["low"] < 65 <= item["expected"]["score"] <= 85 < item["expected"]["high"]


def test_the_very_next_session_follows_the_scores(bingo_ward):
    def height(case):
        parameters = case.next()["items"][0]["parameters"]
        return sum(each["values"].index(parameters[each["name"]]) for each in BINGO["parameters"])

    weak, strong = bingo_ward.treat(), bingo_ward.treat()
    before = height(weak)
    weak.play(correct=8)
    strong.play(correct=20)
    assert height(weak) < before < height(strong)


def test_the_order_of_arrival_does_not_matter(bingo_ward):
    now = timezone.now()
    runs = [run_of(correct=correct, at=now - timedelta(days=correct // 4)) for correct in range(5, 20)]
    plans = []
    for ordered in (runs, runs[::-1]):
        case = bingo_ward.treat()
        for run in ordered:
            bingo_ward.post(f"{case.path}/results", [run])
            settle("planning")
        plans.append(case.settings())
    assert plans[0] == plans[1]


def test_a_worker_calibrates_and_a_new_patient_gains_by_it(bingo_ward):
    for _ in range(8):
        runs = [run_of(correct=15, parameters=EASIEST), run_of(correct=3, parameters=HARDEST)]
        bingo_ward.post(f"{bingo_ward.admit().path}/results", runs)
    case = bingo_ward.treat()
    assert case.next()["items"][0]["parameters"] != EASIEST
    settle()
    learned = bingo_ward.get("calibration")
    [bingo] = learned["tasks"]
    assert (learned["calibration"], bingo["results"], 70 < bingo["easiest_score"] < 82) == (1, 16, True)
    item = case.items()[0]
    assert (item["parameters"], item["difficulty_reasons"]["calibration"]) == (EASIEST, 1)


def test_withdrawn_consent_leaves_the_calibration(bingo_ward):
    case = bingo_ward.treat()
    case.play()
    settle()
    assert bingo_ward.get("calibration")["tasks"][0]["results"] == 8
    bingo_ward.patch(case.path, {"consents_to_learning": False})
    settle()
    assert bingo_ward.get("calibration")["tasks"][0]["results"] == 0


def test_a_task_out_of_reach_is_flagged_and_left_out_of_the_next_block(bingo_ward):
    for number in range(9):
        bingo_ward.put(f"tasks/lotto-{number}", BINGO)
    case = bingo_ward.treat()
    for _ in range(7):
        items = case.next()["items"]
        case.upload(*(run_of(item, correct=2 if item["task"] == "bingo" else 15) for item in items))
        settle()
    bingo_ward.post(f"sessions/{case.next()['id']}/items", {"task": "bingo"})
    settle()
    first, second = (
        [item for session in block["sessions"] for item in session["items"]] for block in case.blocks()
    )
    assert {
        each["difficulty_reasons"]["flag"] for each in first if each["task"] == "bingo" and not each["played"]
    } == {"too_hard"}
    assert "bingo" not in {item["task"] for item in second}


def test_ability_curves_have_a_point_for_each_session(bingo_ward):
    case = bingo_ward.treat()
    assert bingo_ward.get(f"{case.path}/abilities")["curves"]["planning"] == []
    case.play(3, correct=19)
    curves = bingo_ward.get(f"{case.path}/abilities")["curves"]
    assert {len(points) for points in curves.values()} == {3}
    trained, untrained = curves["sustained_attention"][-1], curves["planning"][-1]
    assert trained["low"] < trained["score"] < trained["high"]
    assert trained["score"] > untrained["score"]


def test_a_replan_reads_no_other_patients_results(bingo_ward):
    case = bingo_ward.treat()
    case.upload(run_of(case.next()["items"][0]))
    with CaptureQueriesContext(connection) as queries:
        settle("planning")
    reads = [each["sql"] for each in queries if '"therapy_result"."correct"' in each["sql"]]
    assert len(reads) == 1
    assert '"therapy_result"."patient_id" =' in reads[0]
