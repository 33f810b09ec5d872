"""A therapist's edits to a session's items. Each names its item, so two people's edits both stand."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from planner.tasks import NoSuchConfiguration
from telerehab.catalog.models import TaskVersion
from telerehab.clinics import audit
from telerehab.clinics.models import Actor
from telerehab.clinics.rules import Conflict
from telerehab.therapy.actions.locking import changing_plan
from telerehab.therapy.actions.treatments import require_state
from telerehab.therapy.models import Block, Exclusion, Item, Session, Treatment
from telerehab.therapy.progress import live_items

MOST_ITEMS = 200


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


def copy_session(*, actor: Actor, session: Session) -> None:
    """Fills the empty sessions of its block with the same tasks, which makes a manual plan quick."""
    with changing_plan(session.patient_id):
        items = list(live_items().filter(session=session).order_by("position"))
        filled = live_items().filter(session=OuterRef("pk"))
        for empty in session.block.sessions.filter(~Exists(filled), closed_at=None):
            for item in items:
                parameters = item.parameters if item.pinned else None
                add_item(actor=actor, session=empty, task=item.task.slug, parameters=parameters)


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
        raise Conflict({"item": "The item has left the plan. Look at the block again."})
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
