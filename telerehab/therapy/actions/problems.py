from uuid import UUID

from telerehab.clinics import audit
from telerehab.clinics.models import Actor
from telerehab.clinics.rules import save_valid
from telerehab.patients.models import Patient
from telerehab.therapy.actions.locking import changing_plan
from telerehab.therapy.models import Item, Problem


def report_problem(
    *, actor: Actor, patient: Patient, uid: UUID, kind: str, item: UUID | None = None, detail: str = ""
) -> None:
    """The replan puts it on the worklist. The same one again changes nothing."""
    with changing_plan(patient.id):
        if not patient.problems.filter(uid=uid).exists():
            own = Item.unscoped.filter(id=item, session__treatment__patient=patient).first() if item else None
            task = own.task.slug if own else ""
            problem = Problem(
                clinic_id=patient.clinic_id, patient=patient, uid=uid, kind=kind, task=task, detail=detail
            )
            save_valid(problem)
            audit.record(actor, "problem.reported", problem, kind=kind)
