import uuid
from datetime import timedelta

import time_machine
from django.utils import timezone

from tests.console.pages import Pages
from tests.driver import Api, settle


def pair(code, expect=201, **more):
    return Api(None).post("pair", {"code": code, "name": "Phone", **more}, expect=expect)


def test_a_code_pairs_one_device_even_if_the_reply_is_lost(bingo_ward):
    case, attempt = bingo_ward.treat(), str(uuid.uuid4())
    code = bingo_ward.post(f"{case.path}/pairings")["code"]

    lost = pair(code, attempt=attempt)
    kept = pair(f" {code.lower().replace('-', ' ')}", attempt=attempt)

    assert Api(kept["token"]).get("me/sessions/next")["session"] == case.next()
    Api(lost["token"]).get("me/block", expect=401)
    pair(code, 400)
    pair(code, 400, attempt=str(uuid.uuid4()))
    assert [each["name"] for each in bingo_ward.every(f"{case.path}/devices")] == ["tablet", "Phone"]


def test_a_code_ends_when_it_expires_or_is_replaced(bingo_ward):
    path = f"{bingo_ward.admit().path}/pairings"
    replaced, latest = bingo_ward.post(path)["code"], bingo_ward.post(path)["code"]
    pair(replaced, 400)
    with time_machine.travel(timezone.now() + timedelta(hours=48, seconds=1)):
        pair(latest, 400)


def test_guessing_is_limited_whatever_address_is_claimed(bingo_ward, client):
    def guess(number):
        headers = {"X-Forwarded-For": f"192.0.2.{number}"}
        return client.post("/api/v1/pair", {"code": "AAA", "name": "x"}, "application/json", headers=headers)

    assert [guess(number).status_code for number in range(11)] == [400] * 10 + [429]
    assert 0 < int(guess(11)["Retry-After"]) <= 60


def test_a_problem_reaches_the_worklist_once(bingo_ward):
    case = bingo_ward.treat()
    problem = {"id": str(uuid.uuid4()), "kind": "unplayable", "item": case.next()["items"][0]["id"]}
    for _ in range(2):
        case.device.post("me/problems", problem)
    settle("planning")
    assert (
        Pages(bingo_ward.signed_in())
        .open("")
        .click("See what")
        .text.count("Skipped a task that it lacks bingo")
        == 1
    )
