"""A therapist's work in a real browser, with real workers."""

import re

import pytest
from playwright.sync_api import expect

from tests.live.browser import tab, violations
from tests.live.clients import LiveCase
from tests.routes import PAGES, address, furnish

pytestmark = [pytest.mark.live, pytest.mark.once]

PASSWORD = "a quiet harbour at dawn"


@pytest.fixture
def page(browser, server, live_ward):
    """Signed in from the link that the command prints, by keyboard."""
    email = live_ward.every("staff")[0]["email"]
    link = server.installation.run("invite", email).stdout.split()[-1]
    with tab(browser, server.url) as page:
        page.goto(link.removeprefix("http://127.0.0.1:8000"))
        assert violations(page) == []
        page.locator("[name=password1]").fill(PASSWORD)
        page.locator("[name=password2]").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Sign out").click()
        page.wait_for_url("**/login/**")
        assert violations(page) == []
        page.locator("[name=login]").fill(email)
        page.locator("[name=password]").fill(PASSWORD)
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Worklist")).to_be_visible()
        yield page


def press(page, name, key="Enter"):
    """Reaches a control with the Tab key alone."""
    page.wait_for_load_state()
    for _ in range(150):
        page.keyboard.press("Tab")
        if re.search(
            name,
            page.evaluate(
                "document.activeElement.matches('body') ? '' : document.activeElement.innerText"
            ).strip(),
        ):
            return page.keyboard.press(key)
    raise AssertionError(f"The keyboard cannot reach {name}.")


def go(page, name):
    with page.expect_navigation():
        press(page, name)


def rate(page, subfunction, rating):
    page.get_by_role("radiogroup", name=subfunction).get_by_label("Untested").focus()
    for _ in range(rating + 1):
        page.keyboard.press("ArrowRight")


def test_from_admission_to_the_report(page, live_ward):
    go(page, "Admit a patient")
    page.get_by_label("Reference").fill("000417")
    page.get_by_label("Sessions in all").fill("3")
    page.get_by_label("Aphasia").press("Space")
    rate(page, "Planning", 3)
    go(page, "Admit and get")
    expect(page.get_by_alt_text("QR code")).to_be_visible()
    assert violations(page) == []
    live_ward.settle()

    page.goto("/")
    page.get_by_role("link", name="Review").click()
    page.get_by_role("button", name="Approve block").click()  # the second click
    expect(page.get_by_role("status")).to_have_text("Block 1 is approved.")

    case = LiveCase(live_ward, live_ward.every("patients")[0]["id"])
    case.play()
    go(page, "^Patients")
    go(page, "000417")
    expect(page.get_by_role("img", name="Therapeutic range")).to_be_visible()
    go(page, "^Plan$")
    go(page, "Review")
    expect(page.locator("[data-waiting]")).to_have_count(0)
    page.locator("#session-2 summary").first.press("Enter")
    go(page, "Swap or set")
    page.get_by_label("Task").select_option("towers")
    go(page, "^Swap$")
    expect(page.locator("[data-waiting]")).to_have_count(0)
    expect(page.locator("#session-2 summary").first).to_contain_text(re.compile(r"Towers\s+\d+%"))
    assert case.next()["items"][0]["task"] == "towers"

    case.play(2)
    page.goto("/")
    go(page, "Record POST")
    rate(page, "Planning", 1)
    go(page, "^Record$")
    expect(page.get_by_role("main")).to_contain_text("Improved.")
    expect(page.get_by_role("main")).to_contain_text("3 / 3")
    assert page.pdf().count(b"/Type /Page\n") == 1


def test_every_page_passes_axe_and_fits_a_tablet(page, live_ward):
    live_ward.admit().start(auto_approve=False)
    _, ids = furnish(live_ward, live_ward.settle)
    page.set_viewport_size({"width": 768, "height": 1024})
    problems = []
    for route in [*PAGES, "account/password/change/", "nowhere"]:
        page.goto(address(route, ids))
        page.evaluate("document.querySelector('#session-2 details')?.setAttribute('open', '')")
        problems += violations(page)
        if page.evaluate("document.documentElement.scrollWidth") > 768:
            problems.append((route, "too wide"))
    assert problems == []
