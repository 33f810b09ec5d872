"""The main job, through HTTP, on real workers."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from planner.profiles import SUBFUNCTIONS
from tests.driver import run_of
from tests.live.waiting import wait_for

pytestmark = pytest.mark.live


def near(level, rng):
    return {name: min(4, max(0, level + rng.choice([-1, 0, 0, 0, 1]))) for name in SUBFUNCTIONS}


def test_admit_cluster_plan_play_replan(live_ward):
    rng = random.Random(1)
    mild, severe = ([live_ward.admit(near(level, rng)) for _ in range(15)] for level in (1, 3))
    live_ward.settle()
    mild_clusters, severe_clusters = (
        {live_ward.get(f"{case.path}/profile")["cluster"] for case in group} for group in (mild, severe)
    )
    assert None not in mild_clusters | severe_clusters
    assert mild_clusters.isdisjoint(severe_clusters)

    case = severe[0].start()
    [first] = case.blocks()
    assert len(first["sessions"]) == 10

    case.play(sessions=10, correct=20)
    assert (case.next()["number"], case.next()["block"]) == (11, 2)
    played, second = case.blocks()
    assert all(session["finished"] for session in played["sessions"])
    began_at = {item["task"]: item for session in first["sessions"] for item in session["items"]}
    again = [item for session in second["sessions"] for item in session["items"] if item["task"] in began_at]
    assert any(item["parameters"] != began_at[item["task"]]["parameters"] for item in again)
    live_ward.settle()


def test_one_result_posted_eight_times_at_once_is_one_row(live_ward):
    case = live_ward.treat()
    together = threading.Barrier(8)

    def post(run):
        together.wait()
        return case.upload(run)[0]["status"]

    runs = [run_of(item) for item in case.next()["items"]]
    with ThreadPoolExecutor(8) as pool:
        for run in runs:
            assert sorted(pool.map(post, [run] * 8)) == ["duplicate"] * 7 + ["stored"]
    assert sorted(row["id"] for row in case.results()) == sorted(run["id"] for run in runs)


def test_a_burst_of_admissions_causes_a_handful_of_reclusterings(live_ward, record_property):
    rng = random.Random(2)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(live_ward.admit, [near(number % 5, rng) for number in range(200)]))
    live_ward.settle()

    found = live_ward.get("clusters")
    record_property("reclusterings", found["clustering"])
    assert sum(cluster["patients"] for cluster in found["clusters"]) == 200
    assert found["clustering"] <= 8


def test_a_request_to_retrain_reaches_the_training_worker(live_ward):
    live_ward.post("clinic/retrain")
    [model] = wait_for(lambda: live_ward.every("models?outcome=cognitive_improvement"), "the training")
    assert not model["useful"]
    assert model["reason"]
