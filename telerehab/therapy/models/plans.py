import secrets
from collections.abc import Iterator
from datetime import date
from uuid import UUID

from django.db import models
from django.utils.translation import gettext_lazy as _

from planner import schedule
from planner.sessions import block_of
from planner.tasks import Value
from telerehab.catalog.models import OfTask, Task
from telerehab.clinics.models import Record, between
from telerehab.patients.models import EARLIEST_DATE, Assessment, Patient


def new_seed() -> int:
    return secrets.randbits(31)


class Treatment(Record):
    class State(models.TextChoices):
        ACTIVE = "active", _("Active")
        PAUSED = "paused", _("Paused")
        COMPLETED = "completed", _("Completed")
        DISCHARGED = "discharged", _("Discharged")

    class Policy(models.TextChoices):
        ADAPTIVE = "adaptive", _("Adaptive")
        ITA = "ita", _("ITA")
        MANUAL = "manual", _("Manual")  # the therapist chooses every task

    OPEN = (State.ACTIVE, State.PAUSED)

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="treatments")
    starts_on = models.DateField(validators=between(EARLIEST_DATE, date(2200, 1, 1)))
    session_count = models.PositiveSmallIntegerField(default=60, validators=between(1, 1000))
    sessions_per_week = models.PositiveSmallIntegerField(default=3, validators=between(1, 7))
    sessions_per_day = models.PositiveSmallIntegerField(default=1, validators=between(1, 5))
    session_minutes = models.PositiveSmallIntegerField(default=60, validators=between(5, 180))
    difficulty_policy = models.CharField(max_length=10, choices=Policy, default=Policy.ADAPTIVE)
    auto_approve = models.BooleanField(default=False)

    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE, editable=False)
    rescheduled_on = models.DateField(null=True, editable=False)  # nothing unplayed was due before this
    stopped_on = models.DateField(null=True, editable=False)  # by a pause or a discharge
    lacks_tasks = models.BooleanField(default=False, editable=False)  # none is allowed and fits a session
    seed = models.PositiveIntegerField(default=new_seed, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["patient"],
                condition=models.Q(state__in=["active", "paused"]),
                name="one_open_treatment",
            ),
            models.CheckConstraint(
                condition=models.Q(sessions_per_week__range=(1, 7)), name="days_in_a_week"
            ),
        ]

    @property
    def is_open(self) -> bool:
        return self.state in self.OPEN

    def precedes(self, post: Assessment) -> bool:
        """One treatment's POST is often taken on the day that the next one starts."""
        return (self.starts_on, self.created_at) < (post.taken_on, post.created_at)

    def assessments(self) -> tuple[Assessment, Assessment | None]:
        """The PRE that it started from, and its POST."""
        patient = self.patient
        pres = patient.assessments.filter(phase=Assessment.Phase.PRE)
        posts = filter(self.precedes, patient.assessments.filter(phase=Assessment.Phase.POST))
        following = patient.treatments.filter(created_at__gt=self.created_at)
        own = [post for post in posts if not any(each.precedes(post) for each in following)]
        known = pres.filter(created_at__lte=self.created_at).latest("taken_on")
        corrected = pres.filter(taken_on__lte=max(known.taken_on, self.starts_on))
        return corrected.latest("taken_on", "created_at"), own[-1] if own else None

    def current_blocks(self) -> models.QuerySet["Block"]:
        """Without those that a shortened treatment no longer reaches."""
        return self.blocks.filter(number__lte=block_of(self.session_count))

    def planned_days(self, earliest: date) -> Iterator[date]:
        earliest = max(earliest, self.rescheduled_on or earliest)
        return schedule.planned_days(
            starts_on=self.starts_on, per_week=self.sessions_per_week, earliest=earliest
        )


class Exclusion(Record):
    """A task that a patient is never given."""

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="exclusions")
    task = models.ForeignKey(Task, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient", "task"], name="one_exclusion_per_task")]


class OfTreatment(Record):
    treatment = models.ForeignKey(Treatment, models.CASCADE, related_name="%(class)ss", db_index=False)
    number = models.PositiveSmallIntegerField()

    class Meta:
        abstract = True
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["treatment", "number"], name="one_%(class)s_per_number")
        ]

    @property
    def patient_id(self) -> UUID:
        return self.treatment.patient_id


class Block(OfTreatment):
    approved_at = models.DateTimeField(null=True)  # none while any of its sessions awaits approval
    revision = models.PositiveIntegerField(default=0)  # rises whenever its tasks change
    draws = models.PositiveIntegerField(default=0)  # times that a therapist has asked for other tasks


class Session(OfTreatment):
    block = models.ForeignKey(Block, models.CASCADE, related_name="sessions")
    minutes = models.PositiveSmallIntegerField()
    scheduled_on = models.DateField()  # when it fell due; fixed once it begins
    approved = models.BooleanField(default=False)  # its own, since a longer treatment adds to a block
    released_at = models.DateTimeField(null=True)  # when a therapist first approved it
    policy = models.CharField(max_length=10, choices=Treatment.Policy)  # under which it was planned
    closed_at = models.DateTimeField(null=True)
    edited = models.BooleanField(default=False)  # by a therapist, so the planner leaves its tasks alone
    gap_minutes = models.PositiveIntegerField(default=0)  # of withdrawn tasks, for the planner to fill


class Item(Record, OfTask):
    """One task in one session. It is retired, never deleted, because a device may have it cached."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="items")
    position = models.PositiveSmallIntegerField()
    easier_configuration = models.PositiveIntegerField(null=True)
    harder_configuration = models.PositiveIntegerField(null=True)
    pinned = models.BooleanField(default=False)  # the planner leaves its parameters alone
    task_reasons = models.JSONField(default=dict)
    difficulty_reasons = models.JSONField(default=dict)  # empty until the planner has set it
    retired_at = models.DateTimeField(null=True)

    @property
    def patient_id(self) -> UUID:
        return self.session.patient_id

    @property
    def by_therapist(self) -> bool:
        return bool(self.task_reasons.get("chosen_by") == "therapist")

    @property
    def easier(self) -> dict[str, Value] | None:
        return self._values_of(self.easier_configuration)

    @property
    def harder(self) -> dict[str, Value] | None:
        return self._values_of(self.harder_configuration)

    @property
    def expected(self) -> dict[str, int] | None:
        expected: dict[str, int] | None = self.difficulty_reasons.get("expected")
        return expected

    def _values_of(self, configuration: int | None) -> dict[str, Value] | None:
        return None if configuration is None else self.task.values_of(configuration)
