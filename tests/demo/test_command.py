import re

import pytest

from tests.driver import run_of
from tests.live.clients import LiveApi, LiveWard, connect
from tests.live.harness import install
from tests.live.waiting import wait_for

pytestmark = [pytest.mark.live, pytest.mark.apart]


def printed(label, server):
    return re.search(rf"{label}: +(\S+)", server.log)[1]


def test_the_demo_serves_a_working_clinic_and_builds_it_once():
    with install() as installation:
        with installation.serve(command="demo") as server, connect(server) as client:
            ward = LiveWard(client, printed("Staff token", server))
            assert client.get(printed("API docs", server)).status_code == 200
            assert "simulated" in ward.get("clinic")["name"]
            assert len(ward.get("clusters")["clusters"]) > 1
            wait_for(lambda: ward.get("outcomes/cognitive_improvement")["served"], "the first model")

            code = printed("Patient's app", server).split("/play/#")[1]
            assert client.post("pair", json={"code": code, "name": "Phone"}).status_code == 201
            device = LiveApi(client, printed("Device token", server))
            item = device.get("me/sessions/next")["session"]["items"][0]
            assert device.post("me/results", [run_of(item)])["results"][0]["status"] == "stored"

            patients = ward.every("patients")

        with installation.serve(command="demo") as server, connect(server) as client:
            assert LiveWard(client, printed("Staff token", server)).every("patients") == patients
        assert [each.name for each in installation.home.iterdir()] == ["demo"]
