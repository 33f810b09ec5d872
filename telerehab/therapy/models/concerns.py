from django.db import models
from django.utils.translation import gettext_lazy as _

from telerehab.clinics.models import Record
from telerehab.patients.models import Patient


class Concern(Record):
    """Something that a patient needs of their therapist. Workers keep these, so the worklist only reads."""

    class Kind(models.IntegerChoices):
        """The most pressing first."""

        SUDDEN_DROP = 1, _("Sudden drop")
        WAITING = 2, _("Waiting for approval")  # with nothing left to play
        NOTHING_TO_PLAN = 3, _("Nothing to play")
        LOW_SCORES = 4, _("Low scores")
        TO_APPROVE = 5, _("Block to approve")
        SILENT = 6, _("Gone silent")
        APP_PROBLEM = 7, _("App problem")
        RUNNING_OUT = 8, _("Plan running out")
        POST_DUE = 9, _("POST due")

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="concerns", db_index=False)
    kind = models.PositiveSmallIntegerField(choices=Kind)
    occasion = models.CharField(max_length=50)  # another one raises the concern afresh
    since = models.DateTimeField()  # may be to come: silence needs no event to show
    detail = models.JSONField(default=dict)
    acknowledged = models.BooleanField(default=False)
    snoozed_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient", "kind"], name="one_concern_per_kind")]
        indexes = [models.Index(fields=["clinic", "acknowledged", "kind", "since"], name="worklist")]

    @property
    def is_approval(self) -> bool:
        return self.kind in (self.Kind.WAITING, self.Kind.TO_APPROVE)

    @property
    def code(self) -> str:
        return self.Kind(self.kind).name.lower()


class Problem(Record):
    """What a patient's app could not do."""

    class Kind(models.TextChoices):
        UNPLAYABLE = "unplayable", _("Skipped a task that it lacks")
        REFUSED = "refused", _("Holds a result that was refused")

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="problems", db_index=False)
    uid = models.UUIDField()  # made by the device
    kind = models.CharField(max_length=10, choices=Kind)
    task = models.CharField(max_length=64, blank=True)
    detail = models.CharField(max_length=4000, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient", "uid"], name="one_problem_per_id")]
