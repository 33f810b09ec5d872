"""Taking results in. Nothing that was really played is refused, and nothing is counted twice."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from planner.tasks import NoSuchConfiguration
from telerehab import sql
from telerehab.catalog.models import definition, version_ids
from telerehab.clinics import audit
from telerehab.clinics.models import Actor
from telerehab.clinics.rules import save_valid
from telerehab.outbox import actions as outbox
from telerehab.outbox.models import Kind
from telerehab.patients.models import Patient
from telerehab.therapy.actions.locking import changing_plan
from telerehab.therapy.models import Item, Result, Void
from telerehab.therapy.runs import History, Played, Receipt, Status, score_and_range

CLOCK_SLACK = timedelta(days=1)
HISTORY_SPAN = datetime(1900, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
FACTS = ("correct", "incorrect", "omitted", "abandoned", "attempt")
ROUNDING = timedelta(microseconds=1)  # finer digits are rounded by one parser and cut by another

Sent = Played | History


@transaction.atomic
def record_results(*, actor: Actor, patient_id: UUID, runs: Sequence[Sent]) -> list[Receipt]:
    """A receipt for each run, in order. One that is refused leaves the others unaffected."""
    if (locked := sql.lock_patient(patient_id)) is None:
        raise Patient.DoesNotExist
    patient = Patient.from_db("default", ["clinic_id", "id", "time_zone"], [locked[0], patient_id, locked[1]])
    intake = _Intake(patient, runs)
    receipts = [intake.take(run) for run in runs]
    if intake.new:
        sql.add_results(intake.new)
        intake.retire_replacements()
        audit.record(actor, "results.recorded", patient, count=len(intake.new))
        outbox.request(Kind.REPLAN, patient.clinic_id, patient.id)
        if any(each.item_id is None for each in intake.new):  # history changes what the clinic knows of tasks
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
    def __init__(self, patient: Patient, runs: Sequence[Sent]) -> None:
        self.patient, self.now = patient, timezone.now()
        self.new: list[sql.NewResult] = []
        self._shared = patient.clinic_id, patient.id, self.now
        items = {run.item for run in runs if isinstance(run, Played)}
        self._items, stored = sql.on_record(patient.id, items, [run.id for run in runs])
        self._earliest = {
            day: patient.span_of(day - CLOCK_SLACK)[0]
            for day in {each.starts_on for each in self._items.values()}
        }
        self._known: dict[UUID, _Standing] = {}
        if stored:
            for result in Result.unscoped.filter(id__in=stored):
                self._known[result.uid] = result, result.item_id, result.task_version_id, result.configuration

    def take(self, run: Sent) -> Receipt:
        if standing := self._known.get(run.id):
            if _tells_the_same(run, standing):
                return _receipt(Status.DUPLICATE, standing[0])
            return _receipt(Status.CONFLICT, standing[0], id=["This id came before with other content."])
        try:
            self._add(run)
        except ValidationError as error:
            return Receipt(Status.INVALID, errors=error.message_dict)
        except NoSuchConfiguration as error:
            return Receipt(Status.INVALID, errors={"parameters": [str(error)]})
        except OverflowError:
            return Receipt(Status.INVALID, errors={"started_at": ["A time is beyond the calendar."]})
        return _receipt(Status.STORED, run)

    def retire_replacements(self) -> None:
        """An offline device plays a session as it was, so what has replaced a part since is not owed."""
        for item_id, item in self._items.items():
            if item.retired_at and any(each.item_id == item_id for each in self.new):
                later = Item.unscoped.filter(session=item.session, created_at__gte=item.retired_at)
                later.filter(retired_at=None, results=None).update(retired_at=self.now)

    def _add(self, run: Sent) -> None:
        in_order = run.started_at <= run.finished_at <= self.now + CLOCK_SLACK
        if isinstance(run, Played):
            if (item := self._items.get(run.item)) is None:
                raise ValidationError({"item": "This patient has no such item."})
            item_id, version_id = run.item, item.task_version
            believed = in_order and self._earliest[item.starts_on] <= run.started_at
            played_at = run.started_at if believed else self.now
        else:
            item_id, version_id, played_at = None, self._version_of(run), run.played_at or run.started_at
            believed = in_order and played_at == run.started_at
        configuration = definition(version_id).configuration_of(run.parameters)
        self.new.append(
            sql.NewResult(
                *self._shared,
                uid=run.id,
                item_id=item_id,
                task_version_id=version_id,
                configuration=configuration,
                correct=run.correct,
                incorrect=run.incorrect,
                omitted=run.omitted,
                abandoned=run.abandoned,
                attempt=run.attempt,
                started_at=run.started_at.astimezone(UTC),
                finished_at=run.finished_at.astimezone(UTC),
                played_at=played_at.astimezone(UTC),
                clock_suspect=not believed,
            )
        )
        self._known[run.id] = run, item_id, version_id, configuration

    def _version_of(self, run: History) -> UUID:
        earliest, latest = HISTORY_SPAN
        if not earliest <= (run.played_at or run.started_at) <= latest:
            field = "played_at" if run.played_at else "started_at"
            raise ValidationError({field: f"The year must be from {earliest.year} to {latest.year}."})
        if version_id := self._versions.get((run.task, run.task_version)):
            return version_id
        if (run.task, None) in self._versions:
            raise ValidationError({"task_version": "The task has no such version."})
        raise ValidationError({"task": "The clinic has no such task."})

    @cached_property
    def _versions(self) -> dict[tuple[str, int | None], UUID]:
        return version_ids(self.patient.clinic_id)


_Standing = tuple[Result | Sent, UUID | None, UUID, int]  # with its item, task version and configuration


def _receipt(status: Status, run: Result | Sent, **errors: list[str]) -> Receipt:
    score, band = score_and_range(run)
    return Receipt(status, score, band, errors)


def _tells_the_same(run: Sent, standing: _Standing) -> bool:
    first, item_id, version_id, configuration = standing
    task = definition(version_id)
    if isinstance(run, Played):
        same_task = run.item == item_id
    else:  # such as an export of what a device sent
        same_task = run.task == task.slug and run.task_version in (None, task.version)
    try:
        same_setting = same_task and task.configuration_of(run.parameters) == configuration
    except NoSuchConfiguration:
        return False
    same_times = (
        max(abs(run.started_at - first.started_at), abs(run.finished_at - first.finished_at)) <= ROUNDING
    )
    return same_setting and same_times and all(getattr(run, name) == getattr(first, name) for name in FACTS)
