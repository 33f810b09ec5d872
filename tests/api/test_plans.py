from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.driver import BINGO, EASIEST, HARDEST, Ward, rated, run_of, settle


def tasks_of(sessions):
    return [[item["task"] for item in session["items"]] for session in sessions]


def test_a_clinic_with_no_history_plans_for_the_worst_impairment(ward):
    case = ward.treat(rated(0) | {"visual_memory": 4, "verbal_memory": 4, "working_memory": 4})
    tasks = {task["slug"]: task for task in ward.every("tasks")}
    [block] = case.blocks()
    assert [session["number"] for session in block["sessions"]] == list(range(1, 11))
    for slugs in tasks_of(block["sessions"]):
        assert 50 < sum(tasks[slug]["minutes"] for slug in slugs) <= 60
        assert len(set(slugs)) == len(slugs)
        assert all(tasks[slug]["subfunction"].endswith("memory") for slug in slugs[:3])


def test_an_item_keeps_its_reasons_and_the_versions_that_made_it(bingo_ward):
    case = bingo_ward.admit({"sustained_attention": 3, "selective_attention": 2, "divided_attention": 3})
    settle()
    item = case.start(difficulty_policy="ita").items()[0]
    assert (
        item["task_reasons"].items()
        >= {"clinical": 19, "suitability": 4.75, "cluster": 1, "clustering": 1}.items()
    )
    assert item["difficulty_reasons"] == {"policy": "ita", "pre": 3, "mers": None, "level": 3, "quartile": 2}


def test_a_device_sees_a_block_only_once_it_is_approved(ward):
    case = ward.treat(auto_approve=False)
    assert (case.next(), case.device.get("me/block")["sessions"]) == (None, [])
    ward.post(f"blocks/{case.blocks()[0]['id']}/approve")
    assert case.next()["number"] == 1
    assert tasks_of(case.device.get("me/block")["sessions"]) == tasks_of(case.sessions())


def test_a_block_that_changed_since_its_review_is_not_approved(ward):
    case = ward.treat(auto_approve=False)
    [reviewed] = case.blocks()
    ward.delete(f"items/{case.items()[0]['id']}")
    problem = ward.post(f"blocks/{reviewed['id']}/approve", {"revision": reviewed["revision"]}, expect=409)
    assert (list(problem["errors"]), case.next()) == (["revision"], None)


@pytest.mark.parametrize(("correct", "quartile"), [(5, 1), (15, 3), (20, 4)])
def test_the_next_block_is_drafted_with_three_left_and_follows_mers(bingo_ward, correct, quartile):
    case = bingo_ward.treat(rated(3), difficulty_policy="ita")
    case.play(6, correct)
    assert len(case.blocks()) == 1
    case.play(1, correct)
    assert [item["difficulty_reasons"]["quartile"] for item in case.items()] == [2] * 80 + [quartile] * 80


@pytest.mark.parametrize("policy", ["adaptive", "ita"])
def test_voiding_takes_a_result_out_of_the_plan(bingo_ward, policy):
    case = bingo_ward.treat(difficulty_policy=policy)
    before, run = case.settings(), run_of(correct=0)
    bingo_ward.post(f"{case.path}/results", [run])
    settle()
    assert case.settings() != before
    bingo_ward.post(f"{case.path}/results/{run['id']}/void")
    settle()
    assert case.settings() == before


def test_a_treatment_completes_and_another_can_start(bingo_ward):
    case = bingo_ward.treat(sessions=12)
    bingo_ward.post(f"{case.path}/treatments", {"starts_on": "2027-01-01"}, expect=409)
    case.play(12)
    assert (case.next(), bingo_ward.get(case.treatment)["state"]) == (None, "completed")
    assert case.start().next()["number"] == 1


def test_a_new_assessment_redraws_a_draft_but_not_an_approved_block(ward):
    draft, approved = ward.treat(auto_approve=False), ward.treat()
    before = [tasks_of(case.sessions()) for case in (draft, approved)]
    for case in (draft, approved):
        case.assess("pre", rated(0) | {"planning": 4})
    settle()
    assert tasks_of(draft.sessions()) != before[0]
    assert tasks_of(approved.sessions()) == before[1]


def test_edits_survive_replanning(ward):
    case = ward.treat(auto_approve=False)
    first, second, *_ = case.sessions()
    other = next(task["slug"] for task in ward.every("tasks") if task["slug"] != "bingo")
    added = ward.post(f"sessions/{first['id']}/items", {"task": "bingo", "parameters": HARDEST})
    ward.patch(f"items/{added['id']}", {"position": 1})
    ward.delete(f"items/{first['items'][0]['id']}")
    ward.patch(f"items/{second['items'][0]['id']}", {"task": other})
    pinned = ward.patch(f"items/{second['items'][1]['id']}", {"pinned": True})
    edited = tasks_of(case.sessions()[:2])
    case.assess("pre", rated(4) | {"planning": 0})
    settle()
    first, second, *_ = case.sessions()
    assert tasks_of([first, second]) == edited
    assert (first["items"][0]["parameters"], first["items"][0]["harder"]) == (HARDEST, None)
    assert first["items"][0]["easier"] is not None
    assert (second["items"][0]["task"], second["items"][1]["parameters"]) == (other, pinned["parameters"])


def test_a_session_that_has_begun_never_changes(bingo_ward):
    case = bingo_ward.treat()
    played = case.next()["items"][0]
    case.upload(run_of(played, correct=0))
    before = case.sessions()[0]
    case.assess("pre", rated(4))
    settle()
    assert case.sessions()[0] == before
    assert [item["played"] for item in case.next()["items"]] == [True] + [False] * 7
    bingo_ward.patch(f"items/{played['id']}", {"parameters": EASIEST}, expect=409)


def test_an_exclusion_acts_at_once_and_the_gaps_are_filled(ward):
    case = ward.treat()
    before = tasks_of(case.sessions())
    slug = before[0][0]
    ward.put(f"{case.path}/exclusions/{slug}")
    kept = [[task for task in tasks if task != slug] for tasks in before]
    assert tasks_of(case.device.get("me/block")["sessions"]) == kept
    settle()
    after = tasks_of(case.sessions())
    assert [new[: len(old)] for new, old in zip(after, kept, strict=True)] == kept
    assert after != kept
    assert all(slug not in tasks for tasks in after)
    ward.post(f"sessions/{case.next()['id']}/items", {"task": slug}, expect=409)


def test_a_plan_waits_for_a_task_that_is_allowed(bingo_ward):
    case = bingo_ward.treat()
    bingo_ward.put(f"{case.path}/exclusions/bingo")
    settle()
    assert (case.next(), bingo_ward.get(case.treatment)["lacks_tasks"]) == (None, True)
    bingo_ward.put("tasks/lotto", BINGO)
    settle()
    assert (case.next()["number"], bingo_ward.get(case.treatment)["lacks_tasks"]) == (1, False)


def test_pause_resume_and_discharge(bingo_ward):
    case = bingo_ward.treat()
    for move, offered in [("pause", False), ("resume", True), ("discharge", False)]:
        bingo_ward.post(f"{case.treatment}/{move}")
        assert bool(case.next()) == offered
    assert "discharged" in bingo_ward.post(f"{case.treatment}/resume", expect=409)["detail"]


def test_a_device_closes_a_session_and_learns_that_the_day_is_spent(bingo_ward):
    case = bingo_ward.treat()

    def day():
        agenda = case.device.get("me/sessions/next")
        return agenda["session"]["number"], agenda["played_today"], agenda["sessions_left_today"]

    assert day() == (1, False, 1)
    case.upload(run_of(case.next()["items"][0]))
    assert day() == (1, True, 1)
    case.device.post(f"me/sessions/{case.next()['id']}/close")
    assert day() == (2, True, 0)
    bingo_ward.patch(case.treatment, {"sessions_per_day": 2})
    assert day() == (2, True, 1)


def test_an_edited_task_keeps_one_history_and_its_old_items(bingo_ward):
    case = bingo_ward.treat()
    case.play(1)
    settle()
    results, items = case.results(), case.settings()
    edited = BINGO | {"name": "Lotto", "parameters": [{"name": "size", "values": [3, 9]}]}
    assert [bingo_ward.put("tasks/bingo", edited)["version"] for _ in range(2)] == [2, 2]
    settle()
    assert (case.results(), case.settings()) == (results, items)
    case.play(6)
    assert {item["task_version"] for item in case.blocks()[1]["sessions"][0]["items"]} == {2}
    assert [task["name"] for task in bingo_ward.every("tasks")] == ["Lotto"]


def test_a_new_schedule_leaves_finished_sessions_alone(bingo_ward, time_machine):
    monday = datetime(2027, 3, 1, 10, tzinfo=UTC)
    time_machine.move_to(monday)
    case = bingo_ward.treat()
    for days in (0, 3, 4):
        time_machine.move_to(monday + timedelta(days=days))
        case.play()
    done = case.sessions()[:3]
    assert [(each["scheduled_on"][-2:], each["played_on"][-2:]) for each in done] == [
        ("01", "01"),
        ("03", "04"),
        ("05", "05"),
    ]
    bingo_ward.patch(case.treatment, {"sessions_per_week": 7, "session_minutes": 30})
    settle()
    assert case.sessions()[:3] == done
    assert [(each["scheduled_on"][-2:], each["minutes"]) for each in case.sessions()[3:5]] == [
        ("06", 30),
        ("07", 30),
    ]


def test_missed_sessions_slide(bingo_ward, time_machine):
    time_machine.move_to(datetime(2027, 3, 1, 10, tzinfo=UTC))
    case = bingo_ward.treat()
    time_machine.move_to(datetime(2027, 3, 16, 10, tzinfo=UTC))
    dates = [(each["number"], each["scheduled_on"]) for each in case.sessions()[:3]]
    assert dates == [(1, "2027-03-17"), (2, "2027-03-19"), (3, "2027-03-22")]


def test_a_longer_treatment_needs_its_new_sessions_approved(bingo_ward):
    case = bingo_ward.treat(sessions=4, auto_approve=False)
    bingo_ward.post(f"blocks/{case.blocks()[0]['id']}/approve")
    case.play(2)
    assert "sessions" in bingo_ward.patch(case.treatment, {"sessions": 1}, expect=400)["errors"]
    bingo_ward.patch(case.treatment, {"sessions": 8})
    settle()
    assert (len(case.sessions()), case.blocks()[0]["approved_at"]) == (8, None)
    assert [each["number"] for each in case.device.get("me/block")["sessions"]] == [3, 4]


def test_approval_covers_only_the_sessions_that_were_shown(bingo_ward):
    case = bingo_ward.treat(auto_approve=False)
    bingo_ward.patch(case.treatment, {"sessions": 3})
    bingo_ward.post(f"blocks/{case.blocks()[0]['id']}/approve")
    bingo_ward.patch(case.treatment, {"sessions": 10})
    settle()
    assert (len(case.device.get("me/block")["sessions"]), case.blocks()[0]["approved_at"]) == (3, None)


def test_a_session_played_offline_is_not_reopened_by_its_replacements(ward):
    case = ward.treat()
    cached = case.next()["items"]
    ward.put(f"{case.path}/exclusions/{cached[0]['task']}")
    ward.patch(f"items/{cached[1]['id']}", {"task": cached[2]["task"]})
    settle()
    case.upload(*map(run_of, cached))
    assert case.next()["number"] == 2


def test_a_session_closed_unplayed_is_skipped_and_not_played(bingo_ward):
    case = bingo_ward.treat()
    first, *_, last = case.sessions()
    bingo_ward.post(f"sessions/{last['id']}/close")
    settle()
    assert (case.sessions()[0], case.sessions()[-1]["played_on"]) == (first, None)


def test_a_patient_admitted_again_starts_from_the_new_assessment(bingo_ward):
    case = bingo_ward.treat(rated(1))
    case.play(2, correct=20)
    bingo_ward.post(f"{case.treatment}/discharge")
    case.assess("pre", rated(4))
    assert case.start(difficulty_policy="ita").items()[0]["difficulty_reasons"]["quartile"] == 1


def test_a_state_cannot_be_patched_by_mistake(bingo_ward):
    assert list(
        bingo_ward.patch(bingo_ward.treat().treatment, {"state": "paused"}, expect=400)["errors"]
    ) == ["state"]


@pytest.mark.parametrize(
    ("zone", "start"),
    [("Pacific/Auckland", "2027-04-01T00:30+13:00"), ("Europe/Madrid", "2027-03-25T22:30+01:00")],
)
def test_one_session_a_day_on_the_patients_date_across_a_clock_change(db, time_machine, zone, start):
    first = datetime.fromisoformat(start).astimezone(ZoneInfo(zone))
    time_machine.move_to(first.astimezone(UTC))
    case = Ward("Far", only_bingo=True, time_zone=zone).treat(
        starts_on=str(first.date()), sessions_per_week=7
    )
    for days in range(7):
        now = first + timedelta(days=days)
        time_machine.move_to(now.astimezone(UTC))
        agenda = case.device.get("me/sessions/next")
        assert (agenda["session"]["scheduled_on"], agenda["played_today"]) == (str(now.date()), False)
        case.play()
        assert case.device.get("me/sessions/next")["played_today"]
