"""Every page and every call that reads, and the writes that staff wait for."""

import time
import uuid
from statistics import median

from django.test import Client

from benchmarks.speed import clinic
from benchmarks.speed.processes import web
from telerehab.clinics.actions import issue_token
from telerehab.clinics.audit import COMMAND
from telerehab.clinics.models import Staff
from telerehab.outcomes.models import ModelVersion
from telerehab.patients.actions import add_device
from tests.driver import rated, run_of
from tests.routes import CALLS, address

WARMING = 4  # calls that are not counted, so that each web process has loaded what it needs
SEARCHES = [
    "patients?q=sim-04&state=any&therapist=all",
    "patients?q=nobody",
    "?q=nobody",
    "audit?until=2020-01-01",
]


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def device_of(patient):
    return bearer(add_device(actor=COMMAND, patient=patient, name="bench")[1])


def ids_of(patient, staff):
    treatment = patient.latest_treatment
    session = treatment.sessions.last()
    return {
        "patients": patient.id,
        "assessments": patient.latest_pre().id,
        "treatments": treatment.id,
        "blocks": session.block_id,
        "sessions": session.id,
        "items": session.items.filter(retired_at=None).first().id,
        "results": patient.results.first().uid,
        "models": ModelVersion.brief(staff.clinic_id).filter(outcome="cognitive_improvement").first().id,
        "staff": staff.id,
    }


def calls_and_pages(repeats):
    """Each repeat is about another patient."""
    staff, browser = Staff.unscoped.get(), Client()
    browser.force_login(staff)
    headers = bearer(issue_token(actor=COMMAND, staff=staff, name="bench")[1])
    everyone = list(clinic.running()[: repeats + WARMING])
    cases = [(ids_of(each, staff), device_of(each)) for each in (everyone * 3)[: repeats + WARMING]]
    skipped = ("account/", "api/docs", "api/v1/schema", "files/imports", "tasks/<slug:slug>/try")
    reads = [route for method, route in CALLS if method == "GET" and not route.startswith(skipped)]
    with web() as client:
        client.cookies["sessionid"] = browser.cookies["sessionid"].value

        def milliseconds(method, route, body=None):
            times = []
            for ids, device in cases:
                path, sent = address(route, ids), body and body(device)
                began = time.perf_counter()
                reply = client.request(
                    method, path, headers=device if "/me/" in route else headers, json=sent
                )
                times.append(1000 * (time.perf_counter() - began))
                assert reply.is_success or route == "play", (route, reply.status_code)
            return (
                f"{method} /{route.replace('uuid:', '').replace('slug:', '')}",
                median(times[WARMING:]),
                "ms",
            )

        def next_results(device):
            return list(
                map(
                    run_of,
                    client.get("/api/v1/me/sessions/next", headers=device).json()["session"]["items"][:1],
                )
            )

        for route in reads + SEARCHES:
            yield milliseconds("GET", route)
        assessment = {"phase": "post", "taken_on": everyone[0].today().isoformat(), "impairment": rated(1)}
        yield milliseconds("POST", "api/v1/me/results", next_results)
        yield milliseconds("POST", "api/v1/patients/<uuid:id>/assessments", lambda _: assessment)
        yield milliseconds("PATCH", "api/v1/patients/<uuid:id>", lambda _: {"name": uuid.uuid4().hex})
        yield milliseconds("PATCH", "api/v1/items/<uuid:id>", lambda _: {"position": 1})
    clinic.forget_jobs()
