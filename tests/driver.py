"""Drives the API as staff and devices do. `settle` stands in for the workers."""

import itertools
import json
import uuid
from datetime import UTC, datetime, timedelta
from unittest import mock

from django.test import Client

from planner.profiles import SUBFUNCTIONS

BINGO = {
    "name": "Bingo",
    "subfunction": "sustained_attention",
    "minutes": 7,
    "suitability": {"sustained_attention": 4, "selective_attention": 2, "divided_attention": 1},
    "parameters": [
        {"name": "size", "values": [4, 5, 6]},
        {"name": "seconds", "values": [4, 3.5, 3, 2.5, 2]},
        {"name": "order", "values": ["ordered", "shuffled"]},
    ],
}
EASIEST = {"size": 4, "seconds": 4, "order": "ordered"}
HARDEST = {"size": 6, "seconds": 2, "order": "shuffled"}


def rated(level):
    return dict.fromkeys(SUBFUNCTIONS, level)


def settle(*queues):
    from telerehab.worker.runner import HANDLERS, catch_up

    with mock.patch.dict(HANDLERS, scrub=lambda lease: None):  # it cannot run inside a test's transaction
        catch_up(*queues)


def run_of(item=None, correct=15, total=20, at=None, **changes):
    """A result for an item, or a run of Bingo from elsewhere."""
    at = at or datetime.now(UTC)
    played = (
        {"item": item["id"], "parameters": item["parameters"]}
        if item
        else {"task": "bingo", "parameters": EASIEST}
    )
    return {
        "id": str(uuid.uuid4()),
        **played,
        "correct": correct,
        "incorrect": total - correct,
        "omitted": 0,
        "started_at": at.isoformat(),
        "finished_at": (at + timedelta(minutes=5)).isoformat(),
        **changes,
    }


class Api:
    def __init__(self, token):
        self.token = token
        self.client = Client(headers={"Authorization": f"Bearer {token}"} if token else {})

    def send(self, method, path, body=None):
        path = path if path.startswith(("http", "/")) else f"/api/v1/{path}"
        data = body if isinstance(body, bytes) else "" if body is None else json.dumps(body)
        return self.client.generic(method, path, data, "application/json")

    def call(self, method, path, body=None, *, expect=None):
        reply = self.send(method, path, body)
        assert reply.status_code in ([expect] if expect else range(200, 300)), reply.content
        return reply.json() if reply.content else None

    def get(self, path, **expect):
        return self.call("GET", path, **expect)

    def post(self, path, body=None, **expect):
        return self.call("POST", path, body, **expect)

    def put(self, path, body=None, **expect):
        return self.call("PUT", path, body, **expect)

    def patch(self, path, body, **expect):
        return self.call("PATCH", path, body, **expect)

    def delete(self, path, **expect):
        return self.call("DELETE", path, **expect)

    def every(self, path):
        rows = []
        while path:
            page = self.get(path)
            rows += page["results"]
            path = page["next"]
        return rows


class Member(Api):
    def __init__(self, staff):
        from telerehab.clinics import actions
        from telerehab.clinics.audit import COMMAND

        self.staff = staff
        super().__init__(actions.issue_token(actor=COMMAND, staff=staff, name="tests")[1])

    def signed_in(self):
        """A client with both their token and their sign-in."""
        client = Api(self.token).client
        self.staff.set_password("known to the tests")
        self.staff.save()
        client.force_login(self.staff)
        return client


class Ward(Member):
    """A clinic, as its administrator sees it."""

    def __init__(self, name, *, only_bingo=False, time_zone="UTC"):
        from telerehab.catalog.actions import publish_starter_tasks
        from telerehab.clinics import actions
        from telerehab.clinics.audit import COMMAND

        self.clinic = actions.create_clinic(actor=COMMAND, name=name, time_zone=time_zone)
        self.admin = actions.add_staff(
            actor=COMMAND, clinic=self.clinic, email=f"{name}@example.org", role="administrator"
        )
        super().__init__(self.admin)
        self.references = (f"P{number:03}" for number in itertools.count(1))
        if only_bingo:
            self.put("tasks/bingo", BINGO)
        else:
            publish_starter_tasks(actor=COMMAND, clinic=self.clinic)

    def colleague(self, role="therapist"):
        from telerehab.clinics import actions
        from telerehab.clinics.audit import COMMAND

        return Member(
            actions.add_staff(
                actor=COMMAND, clinic=self.clinic, email=f"{uuid.uuid4()}@example.org", role=role
            )
        )

    def admit(self, impairment=None, days_ago=0, **details):
        details = {"reference": next(self.references), "consents_to_learning": True, **details}
        case = Case(self, self.post("patients", details)["id"])
        case.assess("pre", impairment or rated(2), days_ago)
        return case

    def treat(self, impairment=None, **terms):
        return self.admit(impairment).start(**terms)


class Case:
    """One patient, with their treatment and device."""

    def __init__(self, ward, patient_id):
        self.ward, self.id, self.path = ward, patient_id, f"patients/{patient_id}"
        self.device = Api(ward.post(f"{self.path}/devices", {"name": "tablet"})["token"])

    def assess(self, phase, impairment, days_ago=0):
        day = datetime.now(UTC).date() - timedelta(days=days_ago)
        body = {"phase": phase, "taken_on": day.isoformat(), "impairment": impairment}
        return self.ward.post(f"{self.path}/assessments", body)

    def measure(self, phase, taken_on=None, **values):
        entries = [
            {"measure": code, "phase": phase, "taken_on": taken_on, "value": value}
            for code, value in values.items()
        ]
        return self.ward.post(f"{self.path}/measurements", entries)

    def predictions(self):
        return {row["outcome"]: row for row in self.ward.every(f"{self.path}/predictions")}

    def start(self, **terms):
        terms = {"starts_on": datetime.now(UTC).date().isoformat(), "auto_approve": True, **terms}
        self.treatment = "treatments/" + self.ward.post(f"{self.path}/treatments", terms)["id"]
        settle("planning")
        return self

    def next(self):
        return self.device.get("me/sessions/next")["session"]

    def upload(self, *runs):
        return self.device.post("me/results", list(runs))["results"]

    def play(self, sessions=1, correct=15, at=None):
        for _ in range(sessions):
            receipts = self.upload(*(run_of(item, correct, at=at) for item in self.next()["items"]))
            assert {each["status"] for each in receipts} == {"stored"}
            settle("planning")

    def results(self):
        return self.ward.every(f"{self.path}/results")

    def blocks(self):
        return [self.ward.get(f"blocks/{each['id']}") for each in self.ward.every(f"{self.treatment}/blocks")]

    def sessions(self):
        return [session for block in self.blocks() for session in block["sessions"]]

    def items(self):
        return [item for session in self.sessions() for item in session["items"]]

    def settings(self):
        return [
            (item["task"], item["task_version"], item["parameters"], item["expected"])
            for item in self.items()
        ]
