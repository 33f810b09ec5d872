import random
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from telerehab.outbox import leases
from telerehab.outcomes import jobs
from telerehab.outcomes.models import ModelVersion
from telerehab.therapy.models import Calibration, Clustering
from tests.console.pages import Pages
from tests.driver import Case, rated, run_of, settle
from tests.routes import CALLS, address, furnish


@pytest.fixture
def cohort(bingo_ward):
    """Patients from whom a model has been trained twice."""
    ward, luck, cases = bingo_ward, random.Random(1), []
    ward.put("outcomes/balance", {"name": "Balance", "target": "bbs", "predictors": ["bbs"]})
    ward.patch("outcomes/balance", {"method": "lasso"})
    for number in range(34):
        cases.append(
            case := Case(
                ward, ward.post("patients", {"reference": f"R{number}", "consents_to_learning": True})["id"]
            )
        )
        case.measure("admission", bbs=number)
        case.measure("discharge", bbs=number + luck.randrange(5))
        if number >= 32:
            case.assess("pre", rated(number % 4))
            case.start().play()
            ward.post("clinic/retrain")
            settle()
    return cases


def learned():
    return {
        "models": list(ModelVersion.unscoped.filter(outcome="balance").values_list("rows", "in_service")),
        "clustered": [sum(each.sizes.values()) for each in Clustering.unscoped.all()],
        "calibrations": Calibration.unscoped.count(),
    }


@pytest.mark.parametrize("erased", [False, True])
def test_nothing_learned_from_a_patient_outlives_their_consent(bingo_ward, cohort, erased):
    assert [rows for rows, _ in learned()["models"]] == [33, 34]
    results = Calibration.latest_of(bingo_ward.clinic.id).results
    if erased:
        bingo_ward.post(f"{cohort[-1].path}/erase", {"reference": "R33"})
    else:
        bingo_ward.patch(cohort[-1].path, {"consents_to_learning": False})
    settle()
    assert learned() == {"models": [(33, True)], "clustered": [1], "calibrations": 1}
    assert Calibration.unscoped.get().results == results // 2


def test_a_training_that_was_under_way_is_thrown_away_too(bingo_ward, cohort, monkeypatch):
    def withdraw_meanwhile(*arguments, real=jobs.cases_of):
        cases = real(*arguments)
        bingo_ward.patch(cohort[0].path, {"consents_to_learning": False})
        return cases

    cohort[1].measure("discharge", bbs=2.5)
    bingo_ward.post("clinic/retrain")
    with monkeypatch.context() as patched:
        patched.setattr(jobs, "cases_of", withdraw_meanwhile)
        jobs.retrain(lease := leases.claim("training"))
        lease.finish()
    settle()
    assert learned()["models"] == [(33, True)]


def test_an_erased_patients_uploads_are_refused_for_good(bingo_ward):
    case = bingo_ward.treat()
    queued = run_of(case.next()["items"][0])
    page = Pages(bingo_ward.signed_in()).open(f"{case.path}/history").click("Erase the patient")
    assert "not the patient's reference" in page.click("Erase for good", reference="P002").text
    assert "is erased" in page.click("Erase for good", reference="P001").text
    bingo_ward.admit(reference="P001")
    case.device.post("me/results", [queued], expect=410)
    bingo_ward.get(case.path, expect=404)
    entries = [each for each in bingo_ward.every("audit") if each["patient_id"] == case.id]
    assert (entries[0]["action"], {len(each["detail"]) for each in entries}) == ("patient.erased", {0})


def test_every_page_and_call_that_shows_a_patient_is_audited(bingo_ward):
    case, ids = furnish(bingo_ward)
    reader = bingo_ward.colleague()
    client = reader.signed_in()
    lists = "patients", "devices", "api/v1/patients"
    own = ("patients", "assessments", "treatments", "blocks", "sessions", "items")
    routes = [
        route
        for method, route in CALLS
        if method == "GET" and (route in lists or route.removeprefix("api/v1/").split("/<uuid")[0] in own)
    ]
    unaudited = []
    for route in routes:
        last = bingo_ward.get("audit?limit=1")["results"]
        if client.get(address(route, ids)).status_code == 200:
            [entry] = bingo_ward.get("audit?limit=1")["results"]
            told = entry["action"], entry["patient_id"], entry["actor_id"]
            if [entry] == last or told != ("patient.read", case.id, str(reader.staff.id)):
                unaudited.append(route)
    assert len(routes) > 30
    assert unaudited == []


def test_what_cannot_be_audited_is_not_shown(bingo_ward, monkeypatch):
    def full(**_):
        raise OperationalError

    case = bingo_ward.admit()
    monkeypatch.setattr("telerehab.sql.add_audit_entry", full)
    bingo_ward.get(case.path, expect=503)


def test_it_reads_the_metrics_of_its_own_clinic(bingo_ward, other_ward, cohort, time_machine):
    def gauges(ward):
        text = (
            ward.colleague("it").client.get("/metrics", headers={"Accept": "text/plain;version=0.0.4"}).text
        )
        families = text_string_to_metric_families(text)
        return {(each.name, *each.labels.values()): each.value for one in families for each in one.samples}

    cohort[-1].upload(run_of(cohort[-1].next()["items"][0]))
    time_machine.move_to(timezone.now() + timedelta(hours=1))
    found = gauges(bingo_ward)
    for name in ("telerehab_oldest_job_age_seconds", "planning"), ("telerehab_model_age_seconds", "balance"):
        assert 3600 <= found[name] < 3900
    assert ("telerehab_model_age_seconds", "balance") not in gauges(other_ward)


def test_past_a_limit_of_rate_or_nesting_a_call_is_refused(bingo_ward, settings, time_machine):
    assert "32 levels" in bingo_ward.post("patients", b"[" * 33 + b"]" * 33, expect=400)["detail"]
    time_machine.move_to(timezone.now() + timedelta(minutes=1), tick=False)
    settings.CALLS_A_MINUTE = 2
    assert [bingo_ward.send("GET", "clinic").status_code for _ in range(3)] == [200, 200, 429]
    bingo_ward.colleague().get("clinic")
    time_machine.move_to(timezone.now() + timedelta(minutes=1))
    bingo_ward.get("clinic")
