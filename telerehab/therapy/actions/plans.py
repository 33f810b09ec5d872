"""A therapist's say over a plan."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db.models import F
from django.utils import timezone

from planner.tasks import NoSuchConfiguration
from telerehab.catalog.models import Task, TaskVersion
from telerehab.clinics import audit
from telerehab.clinics.audit import Actor
from telerehab.clinics.rules import Conflict
from telerehab.patients.models import Patient
from telerehab.therapy.actions.locking import changing_plan
from telerehab.therapy.actions.treatments import require_state
from telerehab.therapy.models import Block, Exclusion, Item, Session, Treatment
from telerehab.therapy.progress import live_items

MOST_ITEMS = 200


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
        waiting.update(approved=True)
        block.approved_at = timezone.now()
        block.save(update_fields=["approved_at"])
        audit.record(actor, "block.approved", block, revision=block.revision)


def close_session(*, actor: Actor, session: Session) -> None:
    """Finishes it, whatever is left unplayed."""
    with changing_plan(session.patient_id):
        session.refresh_from_db()
        if not session.approved:
            raise Conflict({"session": "The session is not approved."})
        if Session.unscoped.filter(id=session.id, closed_at=None).update(closed_at=timezone.now()):
            audit.record(actor, "session.closed", session)


def add_item(
    *, actor: Actor, session: Session, task: str, parameters: Mapping[str, object] | None = None
) -> Item:
    with _editing(session) as items:
        if len(items) >= MOST_ITEMS:
            raise ValidationError({"task": f"A session holds at most {MOST_ITEMS} items."})
        item = _new_item(session, task)
        _fix_parameters(item, parameters)
        items.append(item)
        audit.record(actor, "item.added", item, task=task)
    return item


def edit_item(
    *,
    actor: Actor,
    item: Item,
    task: str | None = None,
    parameters: Mapping[str, object] | None = None,
    pinned: bool | None = None,
    position: int | None = None,
) -> Item:
    """Setting parameters pins an item. Another task makes a new item, which is returned."""
    if parameters is not None and pinned is False:
        raise ValidationError({"pinned": "Parameters hold only while the item is pinned."})
    with _editing(item.session) as items:
        index = _index_of_unplayed(item, items)
        item = edited = items.pop(index)
        if task not in (None, item.task.slug):
            _retire(item)
            edited = _new_item(item.session, str(task))
        if pinned and parameters is None and not (edited.pinned or edited.difficulty_reasons):
            raise ValidationError(
                {"parameters": "Give the parameters to pin: the planner has not set any yet."}
            )
        _fix_parameters(edited, parameters)
        edited.pinned = edited.pinned if pinned is None else pinned
        items.insert(index if position is None else position - 1, edited)
        audit.record(
            actor, "item.edited", item, item=str(edited.id), task=edited.task.slug, pinned=edited.pinned
        )
    return edited


def remove_item(*, actor: Actor, item: Item) -> None:
    with _editing(item.session) as items:
        _retire(items.pop(_index_of_unplayed(item, items)))
        if not items:
            raise Conflict({"item": "A session needs at least one task."})
        audit.record(actor, "item.removed", item, task=item.task.slug)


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
        sessions.update(has_gap=True)
        retired = items.update(retired_at=timezone.now())
        if new:
            audit.record(actor, "task.excluded", exclusion, task=task.slug, items=retired)


def allow_task(*, actor: Actor, patient: Patient, task: Task) -> None:
    with changing_plan(patient.id):
        if patient.exclusions.filter(task=task).delete()[0]:
            audit.record(actor, "task.allowed", patient, task=task.slug)


@contextmanager
def _editing(session: Session) -> Iterator[list[Item]]:
    """Yields the session's items as they are now, and saves them in the order that they are left."""
    with changing_plan(session.patient_id):
        require_state(session.treatment, *Treatment.OPEN)
        session.refresh_from_db()
        items = list(live_items().filter(session=session).order_by("position"))
        if session.closed_at or (items and all(item.played for item in items)):
            raise Conflict({"session": "The session is finished."})
        yield items
        for position, item in enumerate(items, 1):
            item.position = position
            item.save()
        Session.unscoped.filter(id=session.id).update(edited=True)
        Block.unscoped.filter(id=session.block_id).update(revision=F("revision") + 1)


def _index_of_unplayed(item: Item, items: list[Item]) -> int:
    if item not in items:
        raise Conflict({"item": "The item has left the plan. Fetch the block again."})
    if item.results.exists():
        raise Conflict({"item": "The item has been played."})
    return items.index(item)


def _new_item(session: Session, slug: str) -> Item:
    version = TaskVersion.latest_of(session.clinic_id).filter(task__slug=slug, task__retired=False).first()
    if version is None:
        raise ValidationError({"task": "The clinic has no such task in use."})
    if Exclusion.unscoped.filter(patient=session.patient_id, task=version.task).exists():
        raise Conflict({"task": "This task is excluded for the patient."})
    # It stands at its easiest for the moment until the replan sets it.
    return Item(
        clinic_id=session.clinic_id,
        session=session,
        task_version=version,
        configuration=0,
        task_reasons={"chosen_by": "therapist"},
    )


def _fix_parameters(item: Item, parameters: Mapping[str, object] | None) -> None:
    if parameters is None:
        return
    try:
        item.configuration = item.task.configuration_of(parameters)
    except NoSuchConfiguration as error:
        raise ValidationError({"parameters": str(error)}) from None
    item.pinned = True
    item.easier_configuration = item.harder_configuration = None
    item.difficulty_reasons = {}


def _retire(item: Item) -> None:
    item.retired_at = timezone.now()
    item.save(update_fields=["retired_at"])
