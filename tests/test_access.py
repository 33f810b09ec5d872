"""One table: every page and endpoint, as every kind of caller."""

from django.db import transaction
from django.test import Client

from telerehab.therapy.models import Concern
from tests.routes import CALLS, address, furnish, upload

ROLES = {"administrator", "therapist", "it"}
TREATING, ADMINISTRATOR, ANYONE = ROLES - {"it"}, {"administrator"}, ROLES | {"visitor", "device"}

# By "METHOD route", or by how the route begins. Whatever is not listed is for those who treat.
ALLOWED = {
    "healthz": ANYONE,
    "api/docs": ANYONE,
    "play": ANYONE,
    "api/v1/pair": ANYONE,
    "api/v1/schema": ANYONE,
    "account/login/": ANYONE,
    "account/inactive/": ANYONE,
    "account/password/reset/": ANYONE,
    "account/sso/": ANYONE,
    "account/logout/": ROLES,
    "account/": ROLES,
    "api/v1/me/": {"device"},
    "PUT api/v1/tasks/<slug:slug>": ADMINISTRATOR,
    "DELETE api/v1/tasks/<slug:slug>": ADMINISTRATOR,
    "PUT api/v1/norms/<str:test>": ADMINISTRATOR,
    "PUT api/v1/measures/<slug:code>": ADMINISTRATOR,
    "PUT api/v1/outcomes/<slug:code>": ADMINISTRATOR,
    "PATCH api/v1/outcomes/<slug:code>": ADMINISTRATOR,
    "DELETE api/v1/outcomes/<slug:code>": ADMINISTRATOR,
    "PATCH api/v1/clinic": ADMINISTRATOR,
    "POST api/v1/staff": ADMINISTRATOR,
    "api/v1/staff/": ADMINISTRATOR,
    "api/v1/audit": ADMINISTRATOR,
    "GET ": ROLES,
    "tokens": ROLES,
    "jobs": ROLES,
    "audit": {"administrator", "it"},
    "settings": ADMINISTRATOR,
    "metrics": {"administrator", "it"},
    "api/v1/patients/<uuid:id>/erase": ADMINISTRATOR,
    "patients/<uuid:id>/erase": ADMINISTRATOR,
    "files": ADMINISTRATOR,
    "staff": ADMINISTRATOR,
    "new-": ADMINISTRATOR,
    "tasks/<slug:slug>/edit": ADMINISTRATOR,
    "tasks/<slug:slug>/retire": ADMINISTRATOR,
    "outcomes/<slug:code>/choose": ADMINISTRATOR,
}


def allowed(method, route):
    by_start = (who for start, who in ALLOWED.items() if route.startswith(start))
    return ALLOWED.get(f"{method} {route}") or next(by_start, TREATING)


def answer(caller, method, path):
    """Whatever the call does is undone, so that each finds the same clinic."""
    cookies = caller.cookies.copy()
    with transaction.atomic():
        reply = caller.generic(method, path, "{}", "application/json")
        transaction.set_rollback(True)
    caller.cookies.update(cookies)
    if reply.status_code in (401, 403) or reply.get("Location", "").startswith("/account/login/"):
        return "refused"
    assert reply.status_code < 500, (method, path)
    return "not found" if reply.status_code == 404 else "let in"


def test_everyone_reaches_what_is_theirs_and_nothing_else(bingo_ward, other_ward):
    case, ids = furnish(bingo_ward)
    ids["concerns"] = Concern.unscoped.first().id
    ids["imports"] = upload(bingo_ward.admin).id
    callers = {role: bingo_ward.colleague(role).signed_in() for role in sorted(ROLES)}
    callers |= {
        "visitor": Client(headers={"Authorization": "Bearer trs_made_up"}),
        "device": case.device.client,
    }
    strangers = other_ward.signed_in(), other_ward.treat().device.client

    wrong = []
    for method, route in CALLS:
        path = address(route, ids)
        answers = {name: answer(caller, method, path) for name, caller in callers.items()}
        # These send staff back to the sign-in page too, until they have done the step before.
        if route.startswith(("account/logout/", "account/two-factor/", "account/sso/cancelled/")):
            assert answers["visitor"] == "refused" or route.endswith(("/authenticate/", "/logout/"))
            continue
        if {name for name, said in answers.items() if said != "refused"} != allowed(method, route):
            wrong.append((method, route, answers))
        if "<uuid" in route:
            stranger = strangers[route.startswith("api/v1/me/")]
            if answer(stranger, method, path) != "not found" or "let in" not in answers.values():
                wrong.append((method, route, "another clinic"))
    assert not wrong, wrong


def test_a_token_opens_no_page_and_a_sign_in_no_endpoint(bingo_ward, client):
    client.force_login(bingo_ward.admin)
    assert client.get("/api/v1/patients").status_code == 401
    assert bingo_ward.client.get("/patients").status_code == 302
