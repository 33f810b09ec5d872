from typing import Self
from uuid import UUID

from django.db import models

from planner.ranges import Range
from telerehab.catalog.models import OfTask, TaskVersion
from telerehab.clinics.models import Fact, Record
from telerehab.patients.models import Patient
from telerehab.therapy.models.plans import Item
from telerehab.therapy.runs import score_and_range

# The results that count: finished, with trials, and not voided.
COUNTS = models.Q(abandoned=False, void=None) & ~models.Q(correct=0, incorrect=0, omitted=0)


class Result(Fact, OfTask):
    """What was really played. A fact: it can be voided, but never changed."""

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="results", db_index=False)
    # As for the clinic: a few rows that are never deleted, and that every upload would lock.
    task_version = models.ForeignKey(
        TaskVersion, models.RESTRICT, related_name="+", db_index=False, db_constraint=False
    )
    uid = models.UUIDField()  # made by the device, so unique only for the patient
    item = models.ForeignKey(Item, models.RESTRICT, null=True, related_name="results")  # none for history
    correct = models.PositiveIntegerField()
    incorrect = models.PositiveIntegerField()
    omitted = models.PositiveIntegerField()
    abandoned = models.BooleanField()
    attempt = models.PositiveSmallIntegerField()
    started_at = models.DateTimeField()  # by the sender's clock
    finished_at = models.DateTimeField()
    played_at = models.DateTimeField()  # as we believe it
    clock_suspect = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient", "uid"], name="one_result_per_id")]
        indexes = [models.Index(fields=["clinic", "id"], name="results_in_order")]

    @classmethod
    def scored(cls, clinic_id: UUID) -> models.QuerySet[Self]:
        return cls.of(clinic_id).filter(COUNTS)

    @classmethod
    def scored_by(cls, patient_id: UUID) -> models.QuerySet[Self]:
        """Without naming the clinic, or SQLite would search all of its results."""
        return cls.unscoped.filter(COUNTS, patient=patient_id)

    @property
    def total(self) -> int:
        return self.correct + self.incorrect + self.omitted

    @property
    def score(self) -> float | None:
        return score_and_range(self)[0]

    @property
    def range(self) -> Range | None:
        return score_and_range(self)[1]

    @property
    def voided(self) -> bool:
        return hasattr(self, "void")


class Void(Record):
    """Says that a result does not count, for example because someone else played."""

    result = models.OneToOneField(Result, models.CASCADE, related_name="void")
    reason = models.CharField(max_length=500, blank=True)

    @property
    def patient_id(self) -> UUID:
        return self.result.patient_id
