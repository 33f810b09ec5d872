from collections import Counter
from datetime import date
from statistics import fmean

import pytest
from django.utils import timezone

from telerehab.clinics.actions import issue_token
from telerehab.clinics.audit import COMMAND
from telerehab.clinics.models import Clinic, Staff
from telerehab.demo import cases
from telerehab.demo.clinic import build_clinic
from tests.driver import Api

pytestmark = pytest.mark.django_db


class Chart:
    """What staff see of the one patient in a clinic built from this case."""

    def __init__(self, case):
        staff = Staff.of(build_clinic([case]).id).get()
        api = Api(issue_token(actor=COMMAND, staff=staff, name="tests")[1])
        [patient] = api.every("patients")
        path = f"patients/{patient['id']}"
        [self.treatment] = api.every(f"{path}/treatments")
        self.profile, self.results = api.get(f"{path}/profile"), api.every(f"{path}/results")
        self.blocks = api.every(f"treatments/{self.treatment['id']}/blocks")
        sessions = [each for block in self.blocks for each in api.get(f"blocks/{block['id']}")["sessions"]]
        self.played = [each for each in sessions if each["finished"]]
        self.minutes = {task["slug"]: task["minutes"] for task in api.every("tasks")}


def test_a_finished_patient_kept_the_schedule_and_the_dose_and_has_a_post():
    case = cases.FINISHED[0]
    chart = Chart(case)
    assert chart.treatment["state"] == "completed"
    assert chart.profile["improved"] is not None
    assert len({each["played_on"] for each in chart.played}) == case.sessions
    assert {each["attempt"] for each in chart.results} == {1, 2}
    assert not any(each["clock_suspect"] for each in chart.results)
    spent = Counter()
    for result in chart.results:
        spent[result["played_at"][:10]] += chart.minutes[result["task"]]
    assert max(spent.values()) < case.session_minutes + max(chart.minutes.values())


@pytest.mark.parametrize("case", [each for each in [*cases.RUNNING, cases.NEW[0]] if not each.auto_approve])
def test_only_the_coming_block_awaits_approval(case):
    chart = Chart(case)
    assert len(chart.played) == case.played
    assert [each for each in chart.blocks if not each["approved_at"]] == chart.blocks[-1:]


def test_one_patient_is_paused():
    [case] = [each for each in cases.RUNNING if each.paused]
    assert Chart(case).treatment["state"] == "paused"


def test_one_patient_has_gone_silent():
    chart = Chart(max(cases.RUNNING, key=lambda each: each.idle_days))
    assert chart.treatment["state"] == "active"
    assert (timezone.now().date() - date.fromisoformat(chart.played[-1]["played_on"])).days > 14


def test_one_patient_has_a_sudden_drop():
    [case] = [each for each in cases.RUNNING if each.drops_after]
    chart = Chart(case)
    day = chart.played[case.drops_after]["played_on"]
    before = fmean(each["score"] for each in chart.results if each["played_at"] < day)
    after = fmean(each["score"] for each in chart.results if each["played_at"] >= day)
    assert after < before - 15


def test_an_interrupted_build_leaves_nothing_behind():
    def interrupted():
        yield cases.NEW[0]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_clinic(cases.NEW, interrupted())
    assert not Clinic.unscoped.exists()
