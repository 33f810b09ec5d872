"""What can be exported but not imported: what Telerehab itself has made of a patient."""

import json
from collections.abc import Iterator
from typing import Any

from django.utils import timezone

from telerehab.catalog.models import definition
from telerehab.clinics.models import AuditEntry
from telerehab.exchange.kinds.results import parameters_as_text
from telerehab.patients.models import Patient
from telerehab.therapy.progress import live_items

Rows = Iterator[dict[str, Any]]

TREATMENTS = [
    "starts_on", "state", "stopped_on", "session_count", "sessions_per_week", "sessions_per_day",
    "session_minutes", "difficulty_policy", "auto_approve",
]  # fmt: skip
FINDINGS = ["impairment", "scores", "z_scores"]
PLANS = {
    "treatment": "session__treatment",
    "block": "session__block__number",
    "session": "session__number",
    "scheduled_on": "session__scheduled_on",
    "approved": "session__approved",
    "position": "position",
    "pinned": "pinned",
    "played": "played",
    "chosen_by": "task_reasons__chosen_by",
    "expected_score": "difficulty_reasons__expected__score",
}
PREDICTIONS = [
    "outcome",
    "model_version",
    "predicted_at",
    "value",
    "low",
    "high",
    "probabilities",
    "uncertain",
]


def treatments(patient: Patient) -> Rows:
    for row in patient.treatments.order_by("created_at").values("id", *TREATMENTS):
        yield {"treatment": row.pop("id"), **row}


def plans(patient: Patient) -> Rows:
    items = live_items().filter(session__treatment__patient=patient)
    items = items.order_by("session__treatment__created_at", "session__number", "position")
    for version_id, configuration, *rest in items.values_list(
        "task_version", "configuration", *PLANS.values()
    ):
        task, parameters = definition(version_id), parameters_as_text(version_id, configuration)
        yield dict(
            zip(PLANS, rest, strict=True), task=task.slug, task_version=task.version, parameters=parameters
        )


def predictions(patient: Patient) -> Rows:
    for each in patient.predictions.order_by("outcome"):
        chances = json.dumps(each.probabilities, ensure_ascii=False) if each.probabilities else None
        told = each.outcome, each.version_number, each.created_at, each.value, each.low, each.high, chances
        yield dict(zip(PREDICTIONS, (*told, each.uncertain), strict=True))


def notes(patient: Patient) -> Rows:
    for note in patient.notes.select_related("author").order_by("created_at"):
        yield {"written_at": note.created_at, "author": str(note.author), "text": note.text}


def exclusions(patient: Patient) -> Rows:
    for slug, since in patient.exclusions.order_by("created_at").values_list("task__slug", "created_at"):
        yield {"task": slug, "created_at": since}


def devices(patient: Patient) -> Rows:
    yield from map(dict, patient.devices.order_by("created_at").values("name", "created_at", "revoked_at"))


def problems(patient: Patient) -> Rows:
    yield from map(
        dict, patient.problems.order_by("created_at").values("created_at", "kind", "task", "detail")
    )


def audit_trail(patient: Patient) -> Rows:
    entries = AuditEntry.of(patient.clinic_id).filter(patient_id=patient.id).order_by("id")
    yield from map(dict, entries.values("created_at", "actor_kind", "action"))


def assessments(patient: Patient) -> Rows:
    for each in patient.assessments.all():
        findings = {name: json.dumps(getattr(each, name), ensure_ascii=False) for name in FINDINGS}
        yield {"entered_at": each.created_at, "phase": each.phase, "taken_on": each.taken_on, **findings}


def care(patient: Patient) -> Rows:
    yield {"therapist": str(patient.therapist or ""), "admitted_at": patient.created_at}


def concerns(patient: Patient) -> Rows:
    for each in patient.concerns.filter(since__lte=timezone.now()).order_by("kind"):
        yield {"need": each.code, "since": each.since, "acknowledged": each.acknowledged}
