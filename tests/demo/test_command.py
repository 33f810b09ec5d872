import re

import pytest

from tests.driver import rated, run_of
from tests.live.clients import LiveApi, LiveWard, connect
from tests.live.harness import install

pytestmark = pytest.mark.live


def printed(label, server):
    return re.search(rf"{label}: +(\S+)", server.log)[1]


def test_the_demo_serves_a_working_clinic_and_builds_it_once():
    with install() as installation:
        with installation.serve(command="demo") as server, connect(server) as client:
            ward = LiveWard(client, printed("Staff token", server))
            assert client.get(printed("API docs", server)).status_code == 200
            assert "simulated" in ward.get("clinic")["name"]
            assert len(ward.get("clusters")["clusters"]) > 1
            ward.settle()
            assert [each["code"] for each in ward.every("outcomes") if not each["served"]] == []
            model = ward.get("outcomes/cognitive_improvement")["served"]

            code = printed("Patient's app", server).split("/play/#")[1]
            assert client.post("pair", json={"code": code, "name": "Phone"}).status_code == 201
            device = LiveApi(client, printed("Device token", server))
            item = device.get("me/sessions/next")["session"]["items"][0]
            assert device.post("me/results", [run_of(item)])["results"][0]["status"] == "stored"

            patients = ward.every("patients")
            paths = [f"patients/{each['id']}" for each in patients]
            path = next(each for each in paths if ward.every(f"{each}/predictions"))
            today = run_of()["started_at"][:10]
            ward.post(f"{path}/assessments", {"phase": "post", "taken_on": today, "impairment": rated(0)})
            ward.post("clinic/retrain")
            ward.settle()
            assert ward.get("outcomes/cognitive_improvement")["served"]["rows"] == model["rows"] + 1

        with installation.serve(command="demo") as server, connect(server) as client:
            assert LiveWard(client, printed("Staff token", server)).every("patients") == patients
        assert [each.name for each in installation.home.iterdir()] == ["demo"]
