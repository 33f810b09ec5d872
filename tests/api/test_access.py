import re

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import OperationalError, connection

from telerehab.clinics.models import StaffToken
from telerehab.patients.models import Device
from tests.driver import Api, run_of
from tests.routes import CALLS


def test_a_patient_cannot_be_given_another_clinics_therapist(bingo_ward, other_ward):
    problem = bingo_ward.post(
        "patients", {"reference": "1", "therapist": str(other_ward.admin.id)}, expect=400
    )
    assert list(problem["errors"]) == ["therapist"]


def test_every_row_belongs_to_a_clinic_and_has_no_unmarked_manager():
    models = [model for model in apps.get_models() if model.__module__.startswith("telerehab.")]
    assert [model.__name__ for model in models if not hasattr(model, "clinic_id")] == ["Clinic"]
    assert not [model for model in models if hasattr(model, "objects") and model.__name__ != "Staff"]


def test_tokens_are_hashed_and_revocable(bingo_ward):
    case, made = bingo_ward.treat(), bingo_ward.post("tokens", {"name": "script"})
    stored = str([*StaffToken.unscoped.values(), *Device.unscoped.values(), bingo_ward.every("tokens")])
    assert made["token"][4:] not in stored
    assert case.device.token[4:] not in stored
    Api(made["token"]).get("patients")
    bingo_ward.delete(f"tokens/{made['id']}")
    bingo_ward.delete(f"devices/{bingo_ward.every(f'{case.path}/devices')[0]['id']}")
    Api(made["token"]).get("patients", expect=401)
    case.device.get("me/block", expect=401)


def test_staff_who_leave_lose_access_but_the_last_administrator_stays(bingo_ward):
    therapist = bingo_ward.colleague()
    admin, leaver = bingo_ward.every("staff")
    bingo_ward.patch(f"staff/{leaver['id']}", {"is_active": False})
    therapist.get("patients", expect=401)
    bingo_ward.patch(f"staff/{admin['id']}", {"role": "therapist"}, expect=409)


def test_writes_are_audited_without_the_patients_details(bingo_ward):
    case = bingo_ward.admit(name="Private Name").start()
    case.upload(run_of(case.next()["items"][0]))
    bingo_ward.patch(case.path, {"name": "Private Again"})
    trail = bingo_ward.every("audit")[::-1]
    assert [(entry["actor_kind"], entry["action"]) for entry in trail if entry["patient_id"] == case.id] == [
        ("staff", "patient.added"),
        ("staff", "token.issued"),
        ("staff", "assessment.recorded"),
        ("staff", "treatment.started"),
        ("worker", "treatment.replanned"),
        ("worker", "block.approved"),
        ("device", "results.recorded"),
        ("staff", "patient.changed"),
    ]
    assert "Private" not in str(trail)


@pytest.mark.parametrize("path", ["patients", "/healthz"])
def test_a_database_outage_gives_503(bingo_ward, path):
    def down(*args):
        raise OperationalError

    with connection.execute_wrapper(down):
        reply = bingo_ward.send("GET", path)
    assert (reply.status_code, reply["Retry-After"]) == (503, "5")


def test_the_schema_is_valid_and_covers_every_call(db, tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yml")
    calls = [route for _, route in CALLS if route.startswith("api/v1/") and route != "api/v1/schema"]
    assert sum(map(len, Api(None).get("schema")["paths"].values())) == len(calls)


def test_the_docs_load_nothing_from_elsewhere(client):
    sources = re.findall(r'(?:src|href)="(.*?)"', client.get("/api/docs").text)
    assert len(sources) > 2
    assert {client.get(source).status_code for source in sources if source.startswith("/")} == {200}
    assert all(source.startswith("/") for source in sources)
