"""Every starter task, played in Chromium from what is on the screen."""

import json
import math
from collections import Counter
from urllib.parse import urlencode

import pytest

from planner.profiles import SUBFUNCTIONS
from telerehab.catalog.actions import starter_tasks
from tests.live.browser import violations
from tests.live.waiting import wait_for

STARTER = starter_tasks()
SLUGS = {task["name"]: slug for slug, task in STARTER.items()}


def setting(slug, level):
    return {each["name"]: each["values"][level % len(each["values"])] for each in STARTER[slug]["parameters"]}


def test_there_are_two_tasks_for_each_subfunction_with_room_to_adapt():
    assert Counter(task["subfunction"] for task in STARTER.values()) == dict.fromkeys(SUBFUNCTIONS, 2)
    assert (
        min(math.prod(len(each["values"]) for each in task["parameters"]) for task in STARTER.values()) >= 24
    )


@pytest.mark.live
@pytest.mark.once
@pytest.mark.parametrize("manner", ["perfect", "idle", "one-answer"])
@pytest.mark.parametrize("level", [0, -1], ids=["easiest", "hardest"])
def test_the_stored_counts_are_what_was_played(live_ward, device, level, manner):
    for slug, task in STARTER.items():  # short, so that the session's minutes last
        live_ward.put(f"tasks/{slug}", task | {"minutes": 1})
    page_runs, results = [], []
    for slugs in list(STARTER)[:11], list(STARTER)[11:17], list(STARTER)[17:]:
        case = live_ward.admit().start(difficulty_policy="manual", session_minutes=180, sessions=1)
        session = case.sessions()[0]["id"]
        for slug in slugs:
            live_ward.post(f"sessions/{session}/items", {"task": slug, "parameters": setting(slug, level)})
        case.settle()
        page = device(case)
        page_runs += page.evaluate("([slugs, manner]) => playSession(slugs, manner)", [SLUGS, manner])
        wait_for(
            lambda page=page: page.evaluate(
                "!Object.keys(localStorage).some(key => key.includes('/results/'))"
            ),
            "the upload",
        )
        results += case.results()

    assert [(run["task"], run["yes"], run["no"]) for run in page_runs] == [
        (each["task"], each["correct"], each["incorrect"] + each["omitted"]) for each in results
    ]
    counted = {each["task"]: each for each in results if each["attempt"] == 1}
    assert {slug: each["parameters"] for slug, each in counted.items()} == {
        slug: setting(slug, level) for slug in STARTER
    }
    for each in results:
        assert each["correct"] + each["incorrect"] + each["omitted"] >= 20, each
        assert each["score"] == 100 if manner == "perfect" else each["score"] < 60, each
        assert each["incorrect" if manner == "idle" else "omitted"] == 0, each
    # Only a score out of range is relaunched, and only if the task goes further that way.
    assert len(results) == len(STARTER) * (2 if (manner == "perfect") == (level == 0) else 1)


@pytest.mark.live
@pytest.mark.once
def test_a_trial_run_of_every_task_is_accessible_fits_a_phone_and_records_nothing(device):
    page, problems = device(), []
    for slug in STARTER:
        page.goto("/play/?" + urlencode({"try": slug, "setting": json.dumps(setting(slug, -1))}))
        page.get_by_role("button", name="Start without practice").click()
        page.evaluate("reachQuestion()")
        problems += violations(page)
        boxes = page.locator(".board button").evaluate_all(
            "all => all.map(each => each.getBoundingClientRect().toJSON())"
        )
        if any(
            min(box["width"], box["height"]) < 44 or box["right"] > 360 or box["bottom"] > 680
            for box in boxes
        ):
            problems.append((slug, "a button is small or off the screen"))
    assert problems == []
    assert page.evaluate("localStorage.length") == 0
