"""A therapist's say over a plan."""

from django.db.models import Exists, F, OuterRef, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from telerehab.catalog.models import Task
from telerehab.clinics import audit
from telerehab.clinics.models import Actor
from telerehab.clinics.rules import Conflict
from telerehab.patients.models import Patient
from telerehab.therapy.actions.locking import changing_plan
from telerehab.therapy.actions.treatments import require_state
from telerehab.therapy.models import Block, Concern, Exclusion, Item, Session, Treatment
from telerehab.therapy.progress import live_items


def approve_block(*, actor: Actor, block: Block, revision: int | None = None) -> None:
    """`revision` is the one that was reviewed. If the tasks have changed since, nothing is approved."""
    with changing_plan(block.patient_id):
        require_state(block.treatment, *Treatment.OPEN)
        block.refresh_from_db()
        waiting = block.sessions.filter(approved=False, number__lte=block.treatment.session_count)
        if not waiting.exists():
            return
        if revision not in (None, block.revision):
            raise Conflict({"revision": "The block's tasks have changed. Review it again."})
        if (
            empty := waiting.filter(closed_at=None)
            .exclude(Exists(live_items().filter(session=OuterRef("pk"))))
            .first()
        ):
            raise Conflict({"sessions": f"Session {empty.number} has no tasks yet."})
        waiting.update(approved=True, released_at=Coalesce("released_at", Value(timezone.now())))
        Concern.unscoped.filter(patient=block.patient_id, occasion=str(block.id)).delete()
        block.approved_at = timezone.now()
        block.save(update_fields=["approved_at"])
        audit.record(actor, "block.approved", block, revision=block.revision)


def regenerate_block(*, actor: Actor, block: Block) -> None:
    """Draws other tasks for the sessions not begun, to be approved again. Pinned and added items stay."""
    with changing_plan(block.patient_id):
        require_state(block.treatment, *Treatment.OPEN)
        if block.treatment.difficulty_policy == Treatment.Policy.MANUAL:
            raise Conflict({"block": "A manual plan has no drawn tasks."})
        coming = list(block.sessions.filter(closed_at=None).exclude(items__results__isnull=False))
        if not coming:
            raise Conflict({"block": "Every session has begun."})
        drawn = live_items().filter(session__in=coming, pinned=False, task_reasons__chosen_by="planner")
        Item.unscoped.filter(id__in=drawn.values("id")).update(retired_at=timezone.now())
        block.sessions.filter(id__in=[each.id for each in coming]).update(
            approved=False, gap_minutes=F("minutes")
        )
        Block.unscoped.filter(id=block.id).update(
            approved_at=None, revision=F("revision") + 1, draws=F("draws") + 1
        )
        audit.record(actor, "block.regenerated", block)


def close_session(*, actor: Actor, session: Session) -> None:
    """Finishes it, whatever is left unplayed."""
    with changing_plan(session.patient_id):
        session.refresh_from_db()
        if not session.approved:
            raise Conflict({"session": "The session is not approved."})
        if Session.unscoped.filter(id=session.id, closed_at=None).update(closed_at=timezone.now()):
            audit.record(actor, "session.closed", session)


def exclude_task(*, actor: Actor, patient: Patient, task: Task) -> None:
    """Takes the task out of everything unplayed at once, pinned or not. The replan fills the gaps."""
    with changing_plan(patient.id):
        exclusion, new = Exclusion.unscoped.get_or_create(
            clinic_id=patient.clinic_id, patient=patient, task=task
        )
        coming = Session.unscoped.filter(
            treatment__patient=patient, treatment__state__in=Treatment.OPEN, closed_at=None
        )
        items = Item.unscoped.filter(
            session__in=coming, task_version__task=task, retired_at=None, results=None
        )
        sessions = Session.unscoped.filter(id__in=items.values("session"))
        Block.unscoped.filter(id__in=sessions.values("block")).update(revision=F("revision") + 1)
        for item in items:
            Session.unscoped.filter(id=item.session_id).update(
                gap_minutes=F("gap_minutes") + item.task.minutes
            )
        retired = items.update(retired_at=timezone.now())
        if new:
            audit.record(actor, "task.excluded", exclusion, task=task.slug, items=retired)


def allow_task(*, actor: Actor, patient: Patient, task: Task) -> None:
    with changing_plan(patient.id):
        if patient.exclusions.filter(task=task).delete()[0]:
            audit.record(actor, "task.allowed", patient, task=task.slug)
