from datetime import UTC, datetime, timedelta
from uuid import UUID

import pytest
from django.db import IntegrityError
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from telerehab.therapy.models import Result
from tests.driver import BINGO, EASIEST, HARDEST, run_of, settle


@pytest.fixture
def case(bingo_ward):
    return bingo_ward.treat()


@pytest.fixture
def item(case):
    return case.next()["items"][0]


def statuses(receipts):
    return [each["status"] for each in receipts]


def test_a_result_is_scored_with_omissions_in_the_total(case, item):
    run = run_of(item, correct=18, total=22, omitted=2)
    assert case.upload(run) == [
        {"id": run["id"], "status": "stored", "score": 75, "range": "therapeutic", "errors": {}}
    ]
    [row] = case.results()
    assert (row["id"], row["task"], row["score"], row["range"]) == (run["id"], "bingo", 75, "therapeutic")


def test_the_plan_is_not_up_to_date_until_a_worker_has_seen_the_result(case, item):
    run = run_of(item)
    case.upload(run)
    assert not case.device.get("me/sessions/next")["up_to_date"]
    settle()
    case.upload(run)
    assert case.device.get("me/sessions/next")["up_to_date"]


def test_one_result_sent_eight_times_in_a_list_is_one_row(case, item):
    assert statuses(case.upload(*[run_of(item)] * 8)) == ["stored"] + ["duplicate"] * 7
    assert len(case.results()) == 1


def test_the_first_content_under_an_id_stands(case, item):
    run = run_of(item, correct=7)
    reordered = dict(reversed({**run, "parameters": dict(reversed(run["parameters"].items()))}.items()))
    assert statuses(case.upload(run) + case.upload(run | {"correct": 9}, reordered)) == [
        "stored",
        "conflict",
        "duplicate",
    ]
    assert [row["correct"] for row in case.results()] == [7]


def test_a_stored_result_cannot_be_changed(case, item):
    case.upload(run_of(item))
    with pytest.raises(TypeError):
        Result.unscoped.update(correct=0)
    with pytest.raises(IntegrityError):
        Result.unscoped.get().save()


def test_two_patients_may_use_the_same_id(bingo_ward, case, item):
    other, run = bingo_ward.treat(), run_of(item)
    case.upload(run)
    assert statuses(other.upload(run, run_of(other.next()["items"][0], id=run["id"]))) == [
        "invalid",
        "stored",
    ]


def test_a_voided_result_stays_void_when_resent(bingo_ward, case, item):
    run = run_of(item)
    case.upload(run)
    assert bingo_ward.post(f"{case.path}/results/{run['id']}/void", {"reason": "A relative played"})["voided"]
    assert statuses(case.upload(run)) == ["duplicate"]
    assert [row["voided"] for row in case.results()] == [True]


def test_old_results_arrive_in_reverse_after_a_replan(bingo_ward, case):
    cached = case.next()["items"]
    bingo_ward.patch(f"items/{cached[0]['id']}", {"parameters": EASIEST})
    settle()
    runs = [run_of(item, at=timezone.now() + timedelta(minutes=n)) for n, item in enumerate(cached[:3])]
    receipts = case.upload(runs[2], run_of(cached[3], parameters=EASIEST | {"size": 9}), runs[1], runs[0])
    assert statuses(receipts) == ["stored", "invalid", "stored", "stored"]
    assert receipts[1]["errors"] == {"parameters": ["size must be one of [4, 5, 6]."]}
    assert [row["parameters"] for row in case.results()] == [item["parameters"] for item in cached[:3]]


@pytest.mark.parametrize("event", ["removed", "excluded", "paused", "discharged", "task edited"])
def test_a_cached_item_can_always_be_reported(bingo_ward, case, item, event):
    bingo_ward.call(
        *{
            "removed": ("DELETE", f"items/{item['id']}"),
            "excluded": ("PUT", f"{case.path}/exclusions/bingo"),
            "paused": ("POST", f"{case.treatment}/pause"),
            "discharged": ("POST", f"{case.treatment}/discharge"),
            "task edited": ("PUT", "tasks/bingo", BINGO | {"parameters": []}),
        }[event]
    )
    settle()
    assert statuses(case.upload(run_of(item))) == ["stored"]


@pytest.mark.parametrize("run", [{"correct": 0, "total": 3, "abandoned": True}, {"correct": 0, "total": 0}])
def test_a_run_without_a_score_does_not_move_difficulty(case, run):
    first = case.next()["items"]
    receipts = case.upload(*(run_of(item, **run) for item in first))
    assert {(each["status"], each["score"], each["range"]) for each in receipts} == {("stored", None, None)}
    settle()
    assert case.next()["number"] == 2
    assert [item["expected"] for item in case.next()["items"]] == [item["expected"] for item in first]


@pytest.mark.parametrize(
    ("start", "minutes", "believed"),
    [
        ("1970-01-01T00:00:00Z", 5, False),
        ("2028-03-10T12:00:00Z", 5, False),
        ("2027-03-08T23:59:00Z", 5, False),
        ("2027-03-09T00:00:00Z", 5, True),
        ("2027-03-11T11:50:00Z", 5, True),
        ("2027-03-11T12:01:00Z", 5, False),
        ("2027-03-10T11:00:00Z", -60, False),
    ],
)
def test_a_wrong_clock_is_flagged_and_replaced_by_the_time_of_receipt(
    bingo_ward, time_machine, start, minutes, believed
):
    time_machine.move_to(datetime(2027, 3, 10, 12, tzinfo=UTC), tick=False)
    case, at = bingo_ward.treat(), datetime.fromisoformat(start)
    run = run_of(case.next()["items"][0], at=at, finished_at=(at + timedelta(minutes=minutes)).isoformat())
    assert statuses(case.upload(run) + case.upload(run)) == ["stored", "duplicate"]
    [row] = case.results()
    assert (row["started_at"], row["clock_suspect"]) == (start, not believed)
    assert row["played_at"] == (start if believed else "2027-03-10T12:00:00Z")


def test_history_keeps_its_date_and_its_version(bingo_ward, case):
    old = run_of(at=datetime(2015, 5, 1, tzinfo=UTC))
    bingo_ward.post(f"{case.path}/results", [old])
    bingo_ward.put("tasks/bingo", BINGO | {"parameters": []})
    runs = [
        old,
        run_of(task_version=1, parameters=HARDEST),
        run_of(),
        run_of(task_version=3),
        run_of(task="none"),
    ]
    receipts = bingo_ward.post(f"{case.path}/results", runs)["results"]
    assert statuses(receipts)[:2] == ["duplicate", "stored"]
    assert [list(each["errors"]) for each in receipts[2:]] == [["parameters"], ["task_version"], ["task"]]
    assert case.results()[0]["played_at"] == "2015-05-01T00:00:00Z"


def test_results_that_share_a_time_are_all_listed_once(bingo_ward, case):
    runs = [run_of(at=datetime(2020, 1, 1, tzinfo=UTC)) for _ in range(1500)]
    for start in (0, 500, 1000):
        bingo_ward.post(f"{case.path}/results", runs[start : start + 500])
    assert [row["id"] for row in case.results()] == [run["id"] for run in runs]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("correct", -1),
        ("correct", 1.5),
        ("correct", True),
        ("id", 7),
        ("id", "x"),
        ("item", None),
        ("attempt", 3),
        ("started_at", "2027-03-26T10:00:00"),
        ("started_at", "0001-01-01T00:00:00+05:00"),
        ("parameters", {}),
    ],
)
def test_an_invalid_result_names_its_field_and_spares_the_rest(case, item, field, value):
    bad, good = case.upload(run_of(item) | {field: value}, run_of(item))
    assert (bad["status"], list(bad["errors"]), good["status"]) == ("invalid", [field], "stored")


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


def test_any_value_in_any_field_gets_a_receipt(case, item):
    @given(st.sampled_from(sorted(run_of(item))), json_values)
    def check(field, value):
        receipts = case.upload(run_of(item) | {field: value}, value)
        assert [bool(each["errors"]) for each in receipts] == [receipts[0]["status"] != "stored", True]

    check()


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ([{}] * 501, 400, "at most 500"),
        ({}, 400, "list"),
        (b"[", 400, "not JSON"),
        (b"[NaN]", 400, "finite"),
        (b"[" * 100_000, 400, "nested"),
        (b" " * 2**21, 413, "1 MiB"),
    ],
    ids=range(6),
)
def test_a_body_past_a_limit_is_refused(case, body, status, cause):
    assert cause in case.device.post("me/results", body, expect=status)["detail"]


def test_a_time_in_nanoseconds_is_the_same_beside_a_faulty_row(case, item):
    run = run_of(item, started_at="2027-01-01T10:00:00.123456789Z")
    assert statuses(case.upload(run) + case.upload(run, {})) == ["stored", "duplicate", "invalid"]


def test_one_patients_history_is_found_by_their_own_index(case):
    plan = Result.scored_by(UUID(case.id)).explain()
    assert "results_in_order" not in plan
