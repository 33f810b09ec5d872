from datetime import timedelta

import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.console.pages import Pages
from tests.driver import rated, settle
from tests.routes import PAGES, address, furnish


def test_admission_is_all_or_nothing_and_keeps_what_was_typed(ward, pages):
    page = pages.open("patients/new").click(
        "Admit and get the pairing code", reference="000417", planning=3, sessions_per_week=9
    )
    assert "less than or equal to 7" in page.text
    assert ward.every("patients") == []

    page = page.click("Admit and get the pairing code", sessions_per_week=2, limits=["aphasia"])

    [patient] = ward.every("patients")
    assert (patient["reference"], patient["consents_to_learning"]) == ("000417", False)
    assert ward.every(f"patients/{patient['id']}/assessments")[0]["impairment"] == {"planning": 3}
    assert page.html.select_one(".pairing code")
    assert not pages.open(page.path).html.select_one(".pairing code")
    settle("planning")
    block = page.click("Go on to the plan").click("Review").text
    assert "Session 10" in block
    assert not any(name in block for name in ("Word pairs", "Shopping list", "Sorting"))


def test_test_scores_are_rated_by_norms_entered_in_the_settings(ward, pages):
    band = {"subfunction": "planning", "higher_is_better": "True", "form-0-mean": 50, "form-0-sd": 10}
    pages.open("settings").click("Add a test").click("Save", test="Tower / B", **band)
    case = ward.admit()
    page = pages.open(f"{case.path}/assess")
    page.click("Record", **{page.html.select_one("[name^=score_]")["name"]: "25,5"})
    assert ward.every(f"{case.path}/assessments")[-1]["impairment"] == {"planning": 3}
    assert "Tower / B 25.5 (z -2.5)" in pages.open(f"{case.path}/history").text
    assert "The norms are saved" in pages.open("settings").click("Tower / B").click("Save").text
    assert len(ward.every("norms")) == 1


def test_a_stale_form_does_not_undo_a_withdrawal_of_consent(ward, pages):
    case, colleague = ward.admit(), ward.colleague()
    page = pages.open(f"{case.path}/edit")
    ward.patch(case.path, {"consents_to_learning": False})
    page.click("Save", therapist=colleague.staff.id)
    patient = ward.get(case.path)
    assert (patient["therapist"], patient["consents_to_learning"]) == (str(colleague.staff.id), False)


def test_a_treatment_is_paused_resumed_discharged_and_followed_by_another(ward, pages):
    case = ward.treat()
    page = pages.open(f"{case.path}/plan").click("Pause")
    assert case.next() is None
    page = page.click("Resume").click("Change schedule").click("Save", session_minutes=20)
    settle("planning")
    assert case.next()["minutes"] == 20
    page.click("Discharge").click("Discharge").click("Plan").click("Start a treatment").click("Start")
    assert [each["state"] for each in ward.every(f"{case.path}/treatments")] == ["discharged", "active"]


def test_a_void_a_note_and_a_measurement_are_recorded_and_text_stays_text(ward, pages):
    case = ward.treat()
    case.play()
    pages.open(f"{case.path}/results").click("Void").click("Void the result", reason="A grandchild played")
    assert sum(each["voided"] for each in case.results()) == 1

    page = pages.open(case.path).click("Save note", text="<script>alert(1)</script>")
    assert "<script>alert(1)</script>" in page.text

    page = page.click("Measurements").click("Record", measure="weight", value="999")
    assert "from 10 to 400 kg" in page.text
    page.click("Record", value="70,5", phase="Week 12").click("Record a day").click(
        "Record", date="2026-01-05", steps=1200
    )
    assert ward.every(f"{case.path}/measurements")[0]["value"] == 70.5
    assert ward.every(f"{case.path}/steps")[0]["steps"] == 1200


def test_the_report_tells_change_dose_and_adherence_whatever_the_schedule_becomes(ward):
    case = ward.treat(rated(3), sessions=5, sessions_per_week=7, session_minutes=30)
    with time_machine.travel(timezone.now()) as clock:
        for gap in (1, 4, 1):
            case.play()
            clock.shift(timedelta(days=gap))
        ward.patch(case.treatment, {"sessions_per_week": 1})
        case.assess("post", {"planning": 1, "inhibition": 3})
        settle("planning")
        report = Pages(ward.signed_in()).open(f"{case.treatment}/report").text

    assert "Improved." in report
    assert "Planning 3 Severe1 MildBetter" in report.replace("Severe ", "Severe").replace("Mild ", "Mild")
    assert "Sessions3 / 5 On time2 / 3" in report
    assert f"Minutes played{5 * len(case.results())} Scores in range100%" in report


def test_no_page_asks_more_of_the_database_as_the_clinic_grows(ward, pages):
    case, ids = furnish(ward)

    def grow(patients):
        for _ in range(patients):
            ward.admit(therapist=str(ward.admin.id)).start(auto_approve=False).measure("admission", fim=70)
            pages.open(case.path).click("Save note", text="Well.")
            case.play()
        settle()

    def counts():
        found = {}
        for route in PAGES:
            pages.open(address(route, ids))  # task versions are read once by each process
            with CaptureQueriesContext(connection) as queries:
                pages.open(address(route, ids))
            found[route] = len(queries)
        return found

    grow(1)
    before = counts()
    grow(4)
    assert counts() == before


def test_a_post_belongs_to_one_treatment_even_if_the_next_starts_that_day(ward, pages):
    case = ward.treat(rated(3), difficulty_policy="ita")
    case.play()
    first = case.treatment
    ward.patch(first, {"difficulty_policy": "manual"})
    ward.post(f"{first}/discharge")
    case.assess("post", rated(1))
    case.start().play()
    pages.open("evaluation").click("Update now")
    settle()

    assert "Improved." in pages.open(f"{first}/report").text
    assert "no POST assessment yet" in pages.open(f"{case.treatment}/report").text
    assert "Patients 0 1 0" in pages.open("evaluation").text  # adaptive, ITA, manual


def test_missed_sessions_stay_missed_after_another_approval_or_a_discharge(ward):
    case = ward.treat(auto_approve=False, sessions_per_week=7)
    block = f"blocks/{case.blocks()[0]['id']}"
    ward.post(f"{block}/approve", {})
    case.play()
    with time_machine.travel(timezone.now() + timedelta(days=30)):
        for step in f"{block}/regenerate", f"{block}/approve", f"{case.treatment}/discharge":
            ward.post(step, {})
            settle("planning")
            assert "On time1 / 10" in Pages(ward.signed_in()).open(case.path).text


def test_two_people_each_add_a_limit(ward, pages):
    case = ward.admit(limits=["motor"])
    mine, theirs = pages.open(f"{case.path}/edit"), pages.open(f"{case.path}/edit")
    mine.click("Save", limits=["motor", "aphasia"])
    theirs.click("Save", limits=["neglect"])
    assert ward.get(case.path)["limits"] == ["aphasia", "neglect"]


def test_an_assessment_is_corrected_from_its_old_values_or_removed(ward, pages):
    case = ward.treat(rated(3))
    case.assess("post", rated(2))
    page = pages.open(f"{case.path}/history").click("Correct").click("Record", planning=0)
    assert ward.every(f"{case.path}/assessments")[-1]["impairment"] == rated(2) | {"planning": 0}
    page = pages.open(f"{case.path}/history").click("Remove").click("Remove").click("Remove")
    assert "Correct it instead" in page.text
    assert [each["phase"] for each in ward.every(f"{case.path}/assessments")] == ["pre"]
