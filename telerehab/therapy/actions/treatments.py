from typing import Any

from django.core.exceptions import ValidationError

from telerehab.clinics import audit
from telerehab.clinics.models import Actor
from telerehab.clinics.rules import Conflict, assign, save_valid
from telerehab.patients.models import Patient
from telerehab.therapy.actions.locking import changing_plan
from telerehab.therapy.models import Treatment
from telerehab.therapy.progress import progress_of

State = Treatment.State


def start_treatment(*, actor: Actor, patient: Patient, **terms: Any) -> Treatment:
    with changing_plan(patient.id) as patient:
        if patient.latest_pre() is None:
            raise ValidationError({"assessments": "Record a PRE assessment first: the plan starts from it."})
        treatment = Treatment(clinic_id=patient.clinic_id, patient=patient, **terms)
        save_valid(treatment, taken={"patient": "This patient has a treatment open. Discharge it first."})
        audit.record(actor, "treatment.started", treatment)
    return treatment


def change_treatment(*, actor: Actor, treatment: Treatment, **changes: Any) -> Treatment:
    """Changes the terms of what is still to come. Sessions that have begun stay as they were."""
    with changing_plan(treatment.patient_id) as patient:
        require_state(treatment, *Treatment.OPEN)
        changes = {name: value for name, value in changes.items() if value != getattr(treatment, name)}
        begun = max((each.session.number for each in progress_of(treatment) if each.begun), default=0)
        if changes.get("session_count", begun) < begun:
            raise ValidationError({"sessions": f"Session {begun} has already begun."})
        if begun and "starts_on" in changes:
            raise Conflict({"starts_on": "The treatment has begun."})
        if begun and "sessions_per_week" in changes:
            treatment.rescheduled_on = patient.today()
        assign(treatment, changes)
        save_valid(treatment)
        audit.record(actor, "treatment.changed", treatment, fields=sorted(changes))
    return treatment


def pause(*, actor: Actor, treatment: Treatment) -> None:
    _move(actor, treatment, State.PAUSED, "treatment.paused")


def resume(*, actor: Actor, treatment: Treatment) -> None:
    _move(actor, treatment, State.ACTIVE, "treatment.resumed")


def discharge(*, actor: Actor, treatment: Treatment) -> None:
    """Devices keep their tokens, so that results played offline can still arrive."""
    _move(actor, treatment, State.DISCHARGED, "treatment.discharged")


def require_state(treatment: Treatment, *states: str) -> None:
    treatment.refresh_from_db()
    if treatment.state not in states:
        raise Conflict({"state": f"The treatment is {treatment.state}."})


def _move(actor: Actor, treatment: Treatment, state: State, action: str) -> None:
    with changing_plan(treatment.patient_id) as patient:
        require_state(treatment, *(State if state == State.DISCHARGED else Treatment.OPEN))
        if treatment.state != state:
            if state == State.ACTIVE:
                treatment.rescheduled_on = patient.today()
            treatment.stopped_on = None if state == State.ACTIVE else treatment.stopped_on or patient.today()
            treatment.state = state
            treatment.save()
            audit.record(actor, action, treatment)
