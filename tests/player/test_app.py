import re

import pytest
from playwright.sync_api import expect

from tests.driver import BINGO
from tests.live.browser import violations
from tests.live.waiting import wait_for

pytestmark = [pytest.mark.live, pytest.mark.once]

SLUGS = {"Bingo": "bingo"}


@pytest.fixture
def bingo_clinic(live_ward):
    for task in live_ward.every("tasks"):
        live_ward.delete(f"tasks/{task['slug']}")
    live_ward.put("tasks/bingo", BINGO | {"minutes": 2})
    return live_ward


def press(page, name):
    page.get_by_role("button", name=name).click()


def begin_run(page):
    press(page, re.compile("Start today|Carry on with"))
    press(page, "Practise")
    page.evaluate("play('bingo', 'perfect')")
    press(page, "Start")


def go_offline(page):
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    # Chromium's own offline mode lapses when a page with a service worker is reloaded.
    page.context.route("**/*", lambda route: route.abort("internetdisconnected"))


def test_results_played_offline_are_stored_once_and_change_the_next_session(bingo_clinic, device):
    case = bingo_clinic.admit().start(session_minutes=6)
    before = case.sessions()[1]["items"]
    page = device()
    page.goto("/play/")
    page.get_by_label("Type the code").fill("AAA AAA AAA")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("does not work")
    assert violations(page) == []
    page.get_by_label("Type the code").fill(bingo_clinic.post(f"{case.path}/pairings")["code"].lower())
    page.keyboard.press("Enter")
    expect(page.get_by_role("button")).to_have_text("Start today's session")
    assert violations(page) == []

    go_offline(page)
    page.reload()
    runs = page.evaluate("slugs => playSession(slugs, 'perfect')", SLUGS)
    page.reload()
    expect(page.get_by_role("main")).to_contain_text(re.compile("All done for today.*results are saved here"))
    assert case.results() == []

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.context.unroute_all()
    page.context.route("**/me/results", lose_the_reply, times=1)
    page.evaluate("dispatchEvent(new Event('online'))")
    wait_for(lambda: page.title() and case.results(), "the first upload")
    page.reload()
    expect(page.get_by_role("main")).to_have_text(
        "All done for todayWell done. There is nothing more to do today."
    )

    # Three tasks were planned, but the relaunch has used the last one's minutes.
    assert [(each["attempt"], each["correct"]) for each in case.results()] == list(
        zip([1, 2, 1], [run["yes"] for run in runs], strict=True)
    )
    wait_for(lambda: case.next()["number"] == 2, "the session to be closed")
    case.settle()
    assert [item["parameters"] for item in case.next()["items"]] != [item["parameters"] for item in before]


def test_leaving_or_closing_the_tab_records_an_abandoned_run(bingo_clinic, device):
    case = bingo_clinic.admit().start(session_minutes=6)
    page = device(case)
    begin_run(page)
    page.evaluate("reachQuestion()")
    page.keyboard.type(page.locator(".display").inner_text())
    page.evaluate("play('bingo', 'perfect', 3)")
    page.keyboard.press("Escape")
    expect(page.locator(".board")).not_to_be_focused()
    assert violations(page) == []
    press(page, "Leave this task")
    press(page, "Stop for now")

    begin_run(page)
    page.evaluate("play('bingo', 'perfect', 5)")
    second = page.context.new_page()
    second.goto("/play/")
    expect(page.get_by_role("heading")).to_have_text("The app is open in another window")

    results = wait_for(lambda: len(found := case.results()) == 2 and found, "both runs")
    assert [(each["correct"], each["abandoned"], each["score"]) for each in results] == [
        (3, True, None),
        (5, True, None),
    ]


def test_an_unknown_task_and_a_refused_result_are_reported(server, bingo_clinic, device):
    case = bingo_clinic.admit().start(session_minutes=6, difficulty_policy="manual")
    bingo_clinic.put("tasks/chess", BINGO | {"name": "Chess"})
    for slug in "chess", "bingo":
        bingo_clinic.post(f"sessions/{case.sessions()[0]['id']}/items", {"task": slug})
    case.settle()
    page = device(case)
    go_offline(page)
    page.evaluate("slugs => playSession(slugs, 'idle')", SLUGS)
    page.evaluate(
        """() => {
        const key = Object.keys(localStorage).find((each) => each.includes("/results/"));
        localStorage[key] = JSON.stringify({ ...JSON.parse(localStorage[key]), omitted: -1 });
        }"""
    )
    page.context.unroute_all()
    page.reload()

    expect(page.get_by_role("main")).to_contain_text("could not take a result")
    query = f"SELECT kind, task FROM therapy_problem WHERE patient_id = '{case.id.replace('-', '')}'"
    found = wait_for(lambda: len(rows := server.installation.query(query)) == 2 and rows, "both reports")
    assert sorted(found) == [("refused", "bingo"), ("unplayable", "chess")]
    assert "chess" not in [each["task"] for each in case.results()]
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.includes('/refused/')).length") == 1


def test_a_rest_in_practice_costs_nothing_and_a_pause_stops_the_session(bingo_clinic, device):
    case = bingo_clinic.admit().start(session_minutes=6)
    page = device(case)
    press(page, "Start today")
    press(page, "Practise")
    press(page, "Pause")
    press(page, "Stop for now")
    begin_run(page)
    bingo_clinic.post(f"{case.treatment}/pause")
    page.evaluate("play('bingo', 'perfect')")
    wait_for(lambda: page.evaluate("JSON.stringify(localStorage).includes('paused')"), "the new plan")
    press(page, "Start")
    expect(page.get_by_role("heading")).to_have_text("You are on a break")
    assert [each["abandoned"] for each in case.results()] == [False]


def test_the_last_relaunch_outlives_a_reload_and_a_spent_link_still_opens(bingo_clinic, device):
    case = bingo_clinic.admit().start(session_minutes=10, difficulty_policy="manual")
    bingo_clinic.post(f"sessions/{case.sessions()[0]['id']}/items", {"task": "bingo"})
    case.settle()
    page = device(case)
    begin_run(page)
    page.evaluate("play('bingo', 'perfect')")
    wait_for(lambda: page.title() and case.results(), "the upload")
    code = page.evaluate("JSON.parse(localStorage.code)")
    page.goto("about:blank")
    page.goto(f"/play/#{code}")
    page.evaluate("slugs => playSession(slugs, 'perfect')", SLUGS)
    wait_for(lambda: page.title() and len(case.results()) == 2, "the relaunch")
    assert [each["attempt"] for each in case.results()] == [1, 2]
