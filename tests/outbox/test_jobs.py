from datetime import UTC, datetime, timedelta
from uuid import UUID

import pytest
from django.db import transaction

from telerehab.clinics.actions import begin_night
from telerehab.clinics.models import Clinic
from telerehab.logs import Formatter
from telerehab.outbox import actions, leases
from telerehab.outbox.models import Job, Kind
from telerehab.therapy import jobs
from telerehab.worker import runner
from tests.driver import HARDEST, Ward, run_of, settle


@pytest.fixture
def clock(time_machine):
    time_machine.move_to(datetime(2027, 3, 1, 12, tzinfo=UTC), tick=False)
    return time_machine


@pytest.fixture
def case(clock, bingo_ward):
    case = bingo_ward.treat()
    settle()
    return case


def owe_replan(case):
    actions.request(Kind.REPLAN, case.ward.clinic.id, UUID(case.id))


def test_a_rolled_back_action_owes_nothing(case):
    with transaction.atomic():
        owe_replan(case)
        transaction.set_rollback(True)
    assert leases.claim("planning") is None


def test_a_clinic_wide_job_waits_for_quiet_but_not_for_ever(clock, case):
    claimed_at = []
    for second in range(40):
        actions.request(Kind.RECLUSTER, case.ward.clinic.id)
        if lease := leases.claim("learning"):
            claimed_at.append(second)
            lease.finish()
        clock.shift(1)
    assert claimed_at == [30]
    clock.shift(1)
    assert leases.claim("learning").job.kind == Kind.RECLUSTER


def test_a_lapsed_lease_goes_to_another_worker_and_the_first_cannot_save(clock, case):
    owe_replan(case)
    first = leases.claim("planning")
    assert leases.claim("planning") is None
    clock.shift(leases.TERM + timedelta(seconds=1))
    assert leases.claim("planning").job.id == first.job.id
    with pytest.raises(leases.Superseded):
        jobs.replan(first)


def test_an_edit_made_while_a_worker_plans_is_not_overwritten(case, monkeypatch):
    item = case.sessions()[5]["items"][0]
    case.ward.post(f"{case.path}/results", [run_of(correct=0)])

    def interrupted(plan):
        monkeypatch.undo()
        plan.worked_out()
        case.ward.patch(f"items/{item['id']}", {"parameters": HARDEST})
        return plan

    monkeypatch.setattr(jobs.Replan, "worked_out", interrupted)
    runner.drain("planning")
    assert case.sessions()[5]["items"][0]["parameters"] == HARDEST
    assert case.device.get("me/sessions/next")["up_to_date"]


def test_urgent_work_goes_before_background_work(clock, case):
    other = case.ward.treat()
    actions.request_in_background(Kind.REPLAN, case.ward.clinic.id, [UUID(case.id)])
    assert case.device.get("me/sessions/next")["up_to_date"]
    clock.shift(1)
    owe_replan(other)
    assert [str(leases.claim("planning").job.subject) for _ in range(2)] == [other.id, case.id]


def test_a_failing_job_backs_off_and_is_parked_where_staff_see_it(clock, case, monkeypatch, caplog):
    def fail(lease):
        raise KeyError(case.path)

    monkeypatch.setitem(runner.HANDLERS, Kind.REPLAN, fail)
    owe_replan(case)
    for _ in range(8):
        runner.drain("planning")
        clock.shift(60)
    [job] = case.ward.every("jobs")
    assert (job["state"], job["attempts"], job["error"]) == ("parked", leases.MOST_ATTEMPTS, "KeyError")
    assert case.path not in Formatter().format(caplog.records[0])
    monkeypatch.undo()
    case.ward.post("jobs/retry")
    runner.drain("planning")
    assert case.ward.every("jobs") == []


def test_a_job_that_kills_its_workers_is_parked(clock, case):
    owe_replan(case)
    while leases.claim("planning"):
        clock.shift(60)
    assert [(job["state"], job["error"]) for job in case.ward.every("jobs")] == [("parked", "WorkerLost")]


@pytest.mark.parametrize(
    ("zone", "noon"),
    [
        ("Europe/Madrid", "2027-03-26T11:00Z"),
        ("Europe/Madrid", "2027-10-29T10:00Z"),
        ("Pacific/Auckland", "2027-04-01T23:00Z"),
    ],
)
def test_each_night_trains_once_across_a_clock_change(db, time_machine, zone, noon):
    time_machine.move_to(datetime.fromisoformat(noon))
    Ward("Far", only_bingo=True, time_zone=zone)
    for _ in range(4 * 48):
        time_machine.shift(timedelta(minutes=30))
        for clinic in [Clinic.unscoped.get(), Clinic.unscoped.get()]:  # as two beats would
            begin_night(clinic=clinic)
    assert Job.unscoped.get(kind=Kind.RETRAIN).requested == 4
