import re

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import OperationalError, connection

from telerehab.api.urls import urlpatterns
from telerehab.clinics.models import StaffToken
from telerehab.patients.models import Device
from tests.driver import Api, run_of, settle

CALLS = [
    (method.upper(), str(pattern.pattern))
    for pattern in urlpatterns
    for method in ("get", "post", "put", "patch", "delete")
    if hasattr(pattern.callback.view_class, method)
]


@pytest.fixture
def addresses(bingo_ward):
    """Every call, with the ids of one clinic's real rows."""
    case = bingo_ward.treat()
    session = case.next()
    run = run_of(session["items"][0])
    case.upload(run)
    measured = case.measure("admission", fim=60)
    bingo_ward.post("clinic/retrain")
    settle("training")
    ids = {
        "patients": case.id,
        "devices": Device.unscoped.get().id,
        "treatments": case.treatment.split("/")[1],
        "blocks": case.blocks()[0]["id"],
        "sessions": session["id"],
        "items": session["items"][1]["id"],
        "results": run["id"],
        "measurements": measured["results"][0]["id"],
        "models": bingo_ward.every("models")[0]["id"],
        "staff": bingo_ward.admin.id,
        "tokens": StaffToken.unscoped.get(staff=bingo_ward.admin).id,
    }

    def address(route):
        with_ids = re.sub(r"(\w+)/<uuid:\w+>", lambda found: f"{found[1]}/{ids[found[1]]}", route)
        return re.sub(r"<.*?>", "bingo", with_ids)

    return case, [(method, route, address(route)) for method, route in CALLS]


def test_every_call_needs_the_right_kind_of_token(bingo_ward, addresses):
    case, calls = addresses
    for method, route, address in calls:
        wrong_kind = bingo_ward if route.startswith("me/") else case.device
        codes = [api.send(method, address).status_code for api in (Api(None), Api("trs_made_up"), wrong_kind)]
        assert codes == [401, 401, 403], route


def test_another_clinics_id_is_not_found(addresses, other_ward):
    stranger = other_ward.treat()
    for method, route, address in addresses[1]:
        if "<uuid" in route:
            api = stranger.device if route.startswith("me/") else other_ward
            assert api.send(method, address, {}).status_code == 404, route


def test_a_therapist_cannot_change_the_clinics_set_up(bingo_ward, addresses):
    therapist = bingo_ward.therapist()
    refused = {
        f"{method} {route.split('/')[0]}"
        for method, route, address in addresses[1]
        if not route.startswith("me/") and therapist.send(method, address, []).status_code == 403
    }
    assert refused == {
        "PUT tasks",
        "DELETE tasks",
        "PUT norms",
        "PUT measures",
        "PUT outcomes",
        "PATCH outcomes",
        "DELETE outcomes",
        "PATCH clinic",
        "POST staff",
        "PATCH staff",
        "GET audit",
    }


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
    therapist = bingo_ward.therapist()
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
    assert sum(map(len, Api(None).get("schema")["paths"].values())) == len(CALLS)


def test_the_docs_load_nothing_from_elsewhere(client):
    sources = re.findall(r'(?:src|href)="(.*?)"', client.get("/api/docs").text)
    assert len(sources) > 2
    assert {client.get(source).status_code for source in sources if source.startswith("/")} == {200}
    assert all(source.startswith("/") for source in sources)
