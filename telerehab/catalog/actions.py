import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from django.db import transaction

from planner.tasks import identity
from telerehab.catalog.models import Task, TaskVersion
from telerehab.catalog.parameters import Declared, with_weights
from telerehab.clinics import audit
from telerehab.clinics.actions import lock
from telerehab.clinics.models import Actor, Clinic
from telerehab.clinics.rules import Conflict, save_valid
from telerehab.outbox import actions as outbox
from telerehab.outbox.models import Kind


@transaction.atomic
def publish_task(
    *,
    actor: Actor,
    clinic: Clinic,
    slug: str,
    name: str,
    subfunction: str,
    minutes: int,
    suitability: Mapping[str, int],
    parameters: Declared,
    unsuitable_for: Sequence[str] | None = None,
    after_version: int | None = None,
) -> TaskVersion:
    """Makes a new version, unless nothing differs from the latest. A retired task comes back.

    `after_version` is the one that was edited, or 0 for a new task. It must still be the latest.
    """
    lock(clinic)
    task = Task.of(clinic.id).filter(slug=slug).first() or Task(clinic=clinic, slug=slug)
    before = task.retired, task.unsuitable_for
    task.retired = False
    if unsuitable_for is not None:
        task.unsuitable_for = sorted(set(unsuitable_for))
    save_valid(task)
    latest = task.versions.filter(is_latest=True).first()
    if after_version not in (None, latest.number if latest else 0):
        cause = (
            "Someone has changed this task meanwhile. Open it again."
            if after_version
            else "The clinic already has a task with this code."
        )
        raise Conflict({"slug": cause})
    version = TaskVersion(
        clinic=clinic,
        task=task,
        number=latest.number + 1 if latest else 1,
        name=name,
        subfunction=subfunction,
        minutes=minutes,
        suitability=dict(suitability),
        parameters=with_weights(parameters),
    )
    if latest and _declaration(latest) == _declaration(version):
        if before == (task.retired, task.unsuitable_for):
            return latest
        version = latest
    else:
        task.versions.update(is_latest=False)
        save_valid(version)
    audit.record(actor, "task.published", task, slug=slug, version=version.number)
    if version.number > 1:  # so that it inherits what is known of the last
        outbox.request(Kind.RECALIBRATE, clinic.id)
    outbox.request(Kind.REFRESH_PLANS, clinic.id)
    return version


@transaction.atomic
def retire_task(*, actor: Actor, task: Task) -> None:
    """Leaves it out of new plans. Approved blocks and results keep it."""
    task.retired = True
    task.save(update_fields=["retired"])
    audit.record(actor, "task.retired", task, slug=task.slug)
    outbox.request(Kind.REFRESH_PLANS, task.clinic_id)


@cache
def starter_tasks() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("starter.toml").read_text("utf-8"))


def publish_starter_tasks(*, actor: Actor, clinic: Clinic) -> None:
    for slug, declaration in starter_tasks().items():
        publish_task(actor=actor, clinic=clinic, slug=slug, **declaration)


def _declaration(version: TaskVersion) -> tuple[Any, ...]:
    parameters = [(p["name"], list(map(identity, p["values"])), p["weights"]) for p in version.parameters]
    return version.name, version.subfunction, version.minutes, version.suitability, parameters
