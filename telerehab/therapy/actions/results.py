"""Taking results in. Nothing that was really played is refused, and nothing is counted twice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import cached_property
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from planner.tasks import NoSuchConfiguration
from telerehab.catalog.models import TaskVersion, definition
from telerehab.clinics import audit
from telerehab.clinics.models import Actor
from telerehab.clinics.rules import save_valid
from telerehab.outbox import actions as outbox
from telerehab.outbox.models import Kind
from telerehab.patients.actions import lock
from telerehab.patients.models import Patient
from telerehab.therapy.actions.locking import changing_plan
from telerehab.therapy.models import Item, Result, Void

CLOCK_SLACK = timedelta(days=1)
HISTORY_SPAN = datetime(1900, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
FACTS = ("correct", "incorrect", "omitted", "abandoned", "attempt", "started_at", "finished_at")


@dataclass(frozen=True, kw_only=True)
class Run:
    """One run as its sender tells it. A device names the `item`; history names the `task`."""

    id: UUID
    item: UUID | None = None
    task: str | None = None
    task_version: int | None = None
    parameters: Mapping[str, object]
    correct: int
    incorrect: int
    omitted: int
    abandoned: bool = False
    attempt: int = 1
    started_at: datetime
    finished_at: datetime


class Status(StrEnum):
    STORED = "stored"
    DUPLICATE = "duplicate"
    CONFLICT = "conflict"
    INVALID = "invalid"


@dataclass(frozen=True)
class Receipt:
    status: Status
    result: Result | None = None  # the one that stands
    errors: Mapping[str, list[str]] = field(default_factory=dict)


@transaction.atomic
def record_results(*, actor: Actor, patient: Patient, runs: Sequence[Run]) -> list[Receipt]:
    """A receipt for each run, in order. One that is refused leaves the others unaffected."""
    intake = _Intake(lock(patient.id), runs)
    receipts = [intake.take(run) for run in runs]
    if new := [each.result for each in receipts if each.result and each.status == Status.STORED]:
        Result.unscoped.bulk_create(new)
        intake.retire_replacements(new)
        audit.record(actor, "results.recorded", patient, count=len(new))
        outbox.request(Kind.REPLAN, patient.clinic_id, patient.id)
        if any(result.item_id is None for result in new):  # history changes what the clinic knows of tasks
            outbox.request(Kind.RECLUSTER, patient.clinic_id)
    return receipts


def void_result(*, actor: Actor, result: Result, reason: str = "") -> None:
    """The result stays on record and its item stays played, but nothing learns from it."""
    with changing_plan(result.patient_id):
        result.refresh_from_db()
        if not result.voided:
            void = Void(clinic_id=result.clinic_id, result=result, reason=reason)
            save_valid(void)
            audit.record(actor, "result.voided", void, result=str(result.uid))
            outbox.request(Kind.RECALIBRATE, result.clinic_id)


class _Intake:
    def __init__(self, patient: Patient, runs: Sequence[Run]) -> None:
        self.patient, self.now = patient, timezone.now()
        self.known = {each.uid: each for each in patient.results.filter(uid__in=[run.id for run in runs])}
        items = Item.unscoped.filter(id__in=[run.item for run in runs], session__treatment__patient=patient)
        columns = "id", "task_version", "session", "retired_at", "session__treatment__starts_on"
        self.items = {row.id: row for row in items.values_list(*columns, named=True)}

    def take(self, run: Run) -> Receipt:
        if first := self.known.get(run.id):
            if _tells_the_same(run, first):
                return Receipt(Status.DUPLICATE, first)
            return Receipt(Status.CONFLICT, first, {"id": ["This id came before with other content."]})
        try:
            self.known[run.id] = self._result(run)
        except ValidationError as error:
            return Receipt(Status.INVALID, errors=error.message_dict)
        return Receipt(Status.STORED, self.known[run.id])

    def retire_replacements(self, results: Sequence[Result]) -> None:
        """An offline device plays a session as it was, so what has replaced a part since is not owed."""
        for item in {self.items[result.item_id] for result in results if result.item_id}:
            if item.retired_at:
                later = Item.unscoped.filter(session=item.session, created_at__gte=item.retired_at)
                later.filter(retired_at=None, results=None).update(retired_at=self.now)

    def _result(self, run: Run) -> Result:
        version_id, earliest = self._played(run.item) if run.item else self._history(run)
        try:
            configuration = definition(version_id).configuration_of(run.parameters)
        except NoSuchConfiguration as error:
            raise ValidationError({"parameters": str(error)}) from None
        believed = earliest <= run.started_at <= run.finished_at <= self.now + CLOCK_SLACK
        return Result(
            clinic_id=self.patient.clinic_id,
            patient=self.patient,
            uid=run.id,
            item_id=run.item,
            task_version_id=version_id,
            configuration=configuration,
            played_at=run.started_at if believed or not run.item else self.now,
            clock_suspect=not believed,
            **{name: getattr(run, name) for name in FACTS},
        )

    def _played(self, item_id: UUID) -> tuple[UUID, datetime]:
        """The task version, and the earliest time that is believed."""
        if item_id not in self.items:
            raise ValidationError({"item": "This patient has no such item."})
        item = self.items[item_id]
        return item.task_version, self.patient.span_of(item.session__treatment__starts_on - CLOCK_SLACK)[0]

    def _history(self, run: Run) -> tuple[UUID, datetime]:
        earliest, latest = HISTORY_SPAN
        if not earliest <= run.started_at <= latest:
            raise ValidationError({"started_at": f"The year must be from {earliest.year} to {latest.year}."})
        if (run.task, None) not in self._versions:
            raise ValidationError({"task": "The clinic has no such task."})
        if (run.task, run.task_version) not in self._versions:
            raise ValidationError({"task_version": "The task has no such version."})
        return self._versions[run.task, run.task_version], earliest

    @cached_property
    def _versions(self) -> dict[tuple[str | None, int | None], UUID]:
        """By slug and number. Without a number, the latest."""
        rows = (
            TaskVersion.of(self.patient.clinic_id)
            .order_by("number")
            .values_list("task__slug", "number", "id")
        )
        return {(slug, key): version_id for slug, number, version_id in rows for key in (number, None)}


def _tells_the_same(run: Run, result: Result) -> bool:
    task = result.task
    if (
        run.item != result.item_id
        or run.task not in (None, task.slug)
        or run.task_version not in (None, task.version)
    ):
        return False
    try:
        same_parameters = task.configuration_of(run.parameters) == result.configuration
    except NoSuchConfiguration:
        return False
    return same_parameters and all(getattr(run, name) == getattr(result, name) for name in FACTS)
