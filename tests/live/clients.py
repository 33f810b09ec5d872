"""The driver of the in-process tests, over HTTP, with real workers in place of `settle`."""

import uuid
from datetime import UTC, datetime

import httpx

from tests.driver import Api, Case, rated, run_of
from tests.live.waiting import PATIENCE, wait_for


def connect(server):
    return httpx.Client(base_url=f"{server.url}/api/v1/", timeout=PATIENCE, trust_env=False)


class LiveApi(Api):
    def __init__(self, client, token):
        self.client, self.token = client, token

    def send(self, method, path, body=None):
        return self.client.request(method, path, json=body, headers={"Authorization": f"Bearer {self.token}"})


class LiveWard(LiveApi):
    def admit(self, impairment=None, **details):
        details = {"reference": uuid.uuid4().hex[:12], "consents_to_learning": True, **details}
        case = LiveCase(self, self.post("patients", details)["id"])
        case.assess("pre", impairment or rated(2))
        return case

    def treat(self, impairment=None, **details):
        return self.admit(impairment, **details).start()

    def settle(self):
        wait_for(lambda: not self.every("jobs"), "the workers to do all that is owed")


class LiveCase(Case):
    def __init__(self, ward, patient_id):
        self.ward, self.id, self.path = ward, patient_id, f"patients/{patient_id}"
        self.device = LiveApi(ward.client, ward.post(f"{self.path}/devices", {"name": "tablet"})["token"])

    def start(self, **terms):
        terms = {"starts_on": datetime.now(UTC).date().isoformat(), "auto_approve": True, **terms}
        self.treatment = "treatments/" + self.ward.post(f"{self.path}/treatments", terms)["id"]
        self.settle()
        return self

    def play(self, sessions=1, correct=15, at=None):
        for _ in range(sessions):
            self.upload_session(correct, at)
            self.settle()

    def upload_session(self, correct=15, at=None):
        receipts = self.upload(*(run_of(item, correct, at=at) for item in self.next()["items"]))
        assert {each["status"] for each in receipts} == {"stored"}

    def is_up_to_date(self):
        return self.device.get("me/sessions/next")["up_to_date"]

    def settle(self):
        wait_for(self.is_up_to_date, "the plan to catch up")
