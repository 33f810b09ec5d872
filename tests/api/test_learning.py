from datetime import timedelta

from django.utils import timezone

from planner.profiles import FUNCTIONS
from tests.driver import BINGO, rated, run_of, settle

FORGETFUL = rated(0) | dict.fromkeys(FUNCTIONS["memory"], 4)


def test_admissions_are_clustered(bingo_ward):
    cases = [bingo_ward.admit(impairment) for impairment in [FORGETFUL, rated(3)] * 16]
    settle()
    clusters = bingo_ward.get("clusters")
    assert (clusters["clustering"], [each["patients"] for each in clusters["clusters"]]) == (1, [16, 16])
    assert [bingo_ward.get(f"{case.path}/profile")["cluster"] for case in cases[:4]] == [1, 2, 1, 2]


def test_a_clusters_past_shapes_the_next_plan(bingo_ward):
    bingo_ward.put("tasks/lotto", BINGO)
    for task, post, runs in [("bingo", 1, 3), ("lotto", 2, 1)] * 5:
        case = bingo_ward.admit(days_ago=9)
        at = timezone.now() - timedelta(days=5)
        bingo_ward.post(f"{case.path}/results", [run_of(task=task, at=at) for _ in range(runs)])
        case.assess("post", rated(post))
    settle()
    scores = {(each["task"], each["task_reasons"]["usage"], each["task_reasons"]["improvement"])
              for each in bingo_ward.treat().items()}  # fmt: skip
    assert scores == {("bingo", 4, 3), ("lotto", 2, 1)}


def test_only_consenting_patients_of_the_same_clinic_teach(bingo_ward, other_ward):
    case = bingo_ward.treat(auto_approve=False)
    settle()

    def learned():
        bingo_ward.post("clinic/retrain")
        settle()
        return bingo_ward.get("clusters"), bingo_ward.every("models"), case.blocks()

    before = learned()
    other_ward.treat(FORGETFUL).play(1)
    private = bingo_ward.admit(FORGETFUL, consents_to_learning=False).start()
    private.play(1)
    assert learned() == before
    bingo_ward.patch(private.path, {"consents_to_learning": True})
    assert learned()[0]["clusters"][0]["patients"] == 2


def test_the_nightly_model_learns_improvement_from_the_first_block(bingo_ward):
    def patient(correct):
        case, now = bingo_ward.admit(days_ago=30), timezone.now()
        days = range(29, 19, -1)
        bingo_ward.post(
            f"{case.path}/results", [run_of(correct=correct, at=now - timedelta(days=day)) for day in days]
        )
        return case

    for correct in list(range(5, 20)) * 4:
        patient(correct).assess("post", rated(1 if correct > 12 else 2))
    strong, weak, new = patient(19), patient(5), bingo_ward.admit()
    bingo_ward.post("clinic/retrain")
    settle()
    assert bingo_ward.get("outcomes/cognitive_improvement")["served"]["rows"] == 60
    high, low = (
        case.predictions()["cognitive_improvement"]["probabilities"]["yes"] for case in (strong, weak)
    )
    assert (high > 0.7, low < 0.3, new.predictions()) == (True, True, {})
