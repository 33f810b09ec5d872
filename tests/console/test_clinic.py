import re

import pytest
from django.db import OperationalError, connection
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2

from telerehab.console.forms.lists import ListField, plain_value
from tests.console.pages import Pages
from tests.driver import rated, settle

PASSWORD = "a quiet harbour at dawn"


def test_an_invitation_sets_a_password_once_and_signs_in(ward, pages):
    page = pages.open("staff").click("Invite", email="New@example.org", role="it")
    link = page.html.select_one(".secret").text.removeprefix("http://testserver")
    newcomer = Pages(Client())

    weak = newcomer.open(link).click("Change Password", password1="short", password2="short")
    assert "too short" in weak.text
    weak.click("Change Password", password1=PASSWORD, password2=PASSWORD)

    assert "invalid" in Pages(Client()).open(link).text
    page = Pages(Client()).open("").click("Sign in", login="new@example.org", password=PASSWORD)
    assert page.path == "/jobs"
    assert page.click("Sign out", "header").path.startswith("/account/login/")


def test_a_forgotten_password_is_reset_by_mail(ward, settings, mailoutbox):
    assert "sends no mail" in Pages(Client()).open("account/password/reset/").text
    settings.EMAIL_URL = "smtp://mail.example.org"
    visitor = Pages(Client())
    for email in "nobody@example.org", ward.admin.email:
        visitor.open("account/password/reset/").click("Reset My Password", email=email)

    [mail] = mailoutbox
    link = re.search(r"http://testserver(/\S+)", mail.body)[1]
    visitor.open(link).click("Change Password", password1=PASSWORD, password2=PASSWORD)
    assert (
        "Worklist"
        in Pages(Client()).open("").click("Sign in", login=ward.admin.email, password=PASSWORD).text
    )


def test_the_task_editor_makes_a_version_only_when_something_changes(ward, pages):
    assert "Version 1 is in use" in pages.open("tasks/bingo/edit").click("Save").text
    assert (
        "decimals with a point"
        in pages.open("tasks/bingo/edit").click("Save", **{"form-1-values": "2,5, 1,75"}).text
    )
    page = pages.open("tasks/bingo/edit").click("Save", **{"form-0-values": "4, 5, 6, 7"})
    assert "one weight for each value" in page.text
    page.click("Save", **{"form-0-weights": "", "form-2-DELETE": "on"})
    assert [each["values"] for each in ward.get("tasks/bingo")["parameters"]] == [
        [4, 5, 6, 7],
        [4, 3.5, 3, 2.5, 2],
    ]
    clash = pages.open("new-task").click("Save", slug="bingo", name="B", subfunction="planning", minutes=5)
    assert "already has a task" in clash.text


@given(
    st.lists(
        st.booleans()
        | st.integers(-99, 99)
        | st.floats(-1e9, 1e9)
        | st.text(st.characters(categories=["L", "N", "P", "Zs"]))
    )
)
def test_a_list_reads_back_as_it_was_shown(values):
    field = ListField(plain_value, required=False)
    read = field.clean(field.prepare_value(values))
    assert (read, list(map(type, read))) == (values, list(map(type, values)))


def test_settings_measures_and_outcomes_need_no_api(ward, pages):
    assert "each lower than the last" in pages.open("settings").click("Save", cutoffs="-1, -2").text
    pages.open("settings").click("Save", cutoffs="-1, -2, -2.5, -3", clinical_weight=0.5)
    assert ward.get("clinic")["cutoffs"] == [-1, -2, -2.5, -3]
    pages.open("settings/measures").click("Save", code="grip", name="Grip", unit="kg", low=0, high=100)
    pages.open("new-outcome").click(
        "Declare", code="grip", name="Grip later", target="grip", predictors=["age", "grip"]
    )
    settle()

    page = pages.open("outcomes").click("Grip later")
    assert "At least 30 more are needed" in page.text
    page.click("Train by this method", method="lasso")
    assert ward.get("outcomes/grip")["method"] == "lasso"
    assert "Grip later" not in page.click("Remove this outcome").text


def test_the_evaluation_compares_ways_of_planning(bingo_ward):
    pages, runs = Pages(bingo_ward.signed_in()), 8
    for policy, correct, rating in ("adaptive", 15, 1), ("ita", 20, 2):
        case = bingo_ward.treat(difficulty_policy=policy)
        case.play(correct=correct)
        case.assess("post", rated(rating))
    bingo_ward.admit(consents_to_learning=False).start().play(correct=2)
    pages.open("evaluation").click("Update now")
    settle("training")

    page = pages.open("evaluation")
    rows = {row.td.text: [cell.text for cell in row("td")[1:]] for row in page.html.select("tbody tr")}
    assert (rows["Runs"], rows["In range, %"], rows["Improved, %"]) == (
        ["8", "8", "0"],
        ["100", "0", ""],
        ["100", "0", ""],
    )
    assert f"χ²(1) = {2 * runs}.0, p < 0.001" in page.text  # a table with an empty diagonal gives its total
    assert f"χ²(1) = 2.0, p = {chi2.sf(2, 1):.3f}. The counts are too small" in page.text


def test_it_staff_see_nothing_clinical_in_the_audit_trail(ward):
    case = ward.admit(name="Zzyzx", reference="MRN-7").start()
    ward.put(f"{case.path}/exclusions/bingo")
    text = Pages(ward.colleague("it").signed_in()).open("audit").text
    assert "Task excluded" in text
    assert not any(secret in text for secret in ("Zzyzx", "MRN-7", "bingo"))


@pytest.mark.parametrize("path", ["/", "/account/login/", "/nowhere"])
def test_pages_load_nothing_from_elsewhere_and_are_not_kept(pages, path):
    reply = pages.client.get(path, follow=True)
    assert reply["Content-Security-Policy"].startswith("default-src 'self';")
    assert "unsafe" not in reply["Content-Security-Policy"]
    assert reply.status_code == 404 or "no-store" in reply["Cache-Control"]


def test_an_outage_says_what_to_do(pages):
    def down(*args):
        raise OperationalError

    pages.client.raise_request_exception = False
    with connection.execute_wrapper(down):
        reply = pages.client.get("/patients")
    assert (reply.status_code, "reload this page" in reply.text) == (503, True)


def test_a_stale_task_editor_undoes_nothing(ward, pages):
    stale = pages.open("tasks/bingo/edit")
    pages.open("tasks/bingo/edit").click("Save", unsuitable_for=["motor"])
    stale.click("Save", name="Lotto")
    assert ward.get("tasks/bingo")["unsuitable_for"] == ["motor"]
    assert "changed this task meanwhile" in stale.click("Save", minutes=9).text
