from collections.abc import Mapping
from typing import Any, Self
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import models

from predictors import methods
from telerehab.clinics.models import Learned, Record
from telerehab.clinics.registry import Registered, validate_code
from telerehab.measures.derived import DERIVED
from telerehab.measures.models import ADMISSION, DISCHARGE, Measure
from telerehab.patients.models import Patient

COGNITION = "cognitive_improvement"  # from assessments and results; every other outcome is from measurements
DECLARATION = ("target", "phase", "change", "cuts", "classes", "cohort", "predictors")


def measures_of(clinic_id: UUID) -> dict[str, Measure]:
    """All that a declaration may name."""
    return DERIVED | Measure.registry(clinic_id)


class Outcome(Registered):
    """What to predict, for whom, and from which of their values at admission."""

    target = models.CharField(max_length=50)
    phase = models.CharField(max_length=50, default=DISCHARGE, validators=[validate_code])  # the target's
    change = models.BooleanField(default=False)  # since admission, in place of the value
    cuts = models.JSONField(default=list, blank=True)  # where each class after the first begins
    classes = models.JSONField(default=list, blank=True)
    cohort = models.JSONField(default=list, blank=True)  # conditions on values at admission
    predictors = models.JSONField(default=list)

    def clean(self) -> None:
        measures = measures_of(self.clinic_id)
        named = {
            "target": [self.target],
            "predictors": self.predictors,
            "cohort": [each["measure"] for each in self.cohort],
        }
        for field, codes in named.items():
            if unknown := [code for code in codes if code not in measures]:
                raise ValidationError({field: f"The clinic has no such measure: {', '.join(unknown)}."})
        if self.phase == ADMISSION:
            raise ValidationError({"phase": "The target must come after admission."})
        if measures[self.target].levels and (self.cuts or self.change):
            raise ValidationError({"target": "A category can have no cuts and no change."})
        if self.cuts != sorted(set(self.cuts)):
            raise ValidationError({"cuts": "Give each cut once, lowest first."})
        if not len(self.classes) == len(set(self.classes)) == len(self.cuts) + bool(self.cuts):
            raise ValidationError({"classes": "Give one more class than cuts, each with its own name."})
        for condition in self.cohort:
            levels, bounded = measures[condition["measure"]].levels, {"at_least", "below"} & condition.keys()
            if (levels and bounded) or ("level" in condition and condition["level"] not in levels):
                raise ValidationError({"cohort": f"The condition does not suit {condition['measure']}."})

    @property
    def declaration(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in DECLARATION}

    def admits(self, baseline: Mapping[str, Any]) -> bool:
        """A condition that names only a measure asks that it was measured."""
        return all(
            (value := baseline.get(each["measure"])) is not None
            and value == each.get("level", value)
            and value >= each.get("at_least", value)
            and ("below" not in each or value < each["below"])
            for each in self.cohort
        )


class Choice(Record):
    """What staff have chosen for one outcome."""

    outcome = models.CharField(max_length=50)
    method = models.CharField(max_length=30, default="best", choices=[(name, name) for name in methods.NAMES])
    held_version = models.PositiveIntegerField(null=True, blank=True)  # served in place of the latest

    class Meta:
        constraints = [models.UniqueConstraint(fields=["clinic", "outcome"], name="one_choice_per_outcome")]

    @classmethod
    def made_for(cls, clinic_id: UUID, outcome: str) -> Self:
        return cls.of(clinic_id).filter(outcome=outcome).first() or cls(clinic_id=clinic_id, outcome=outcome)


class ModelVersion(Learned):
    """One training of one outcome's model, with its validation out of sample."""

    outcome = models.CharField(max_length=50)
    declaration = models.JSONField()
    method = models.CharField(max_length=30)
    digest = models.CharField(max_length=64)  # of all that went in, so that the same is not trained twice
    rows = models.PositiveIntegerField()

    failed = models.BooleanField(default=False)  # by a fault of ours, which says nothing of the last model
    useful = models.BooleanField(default=False)  # it clearly beats knowing nothing
    reason = models.TextField(blank=True)  # why not
    patients_needed = models.PositiveIntegerField(null=True)
    metrics = models.JSONField(default=dict)
    validation = models.TextField(blank=True)
    notes = models.JSONField(default=list)
    sections = models.JSONField(default=list)

    fitted = models.BinaryField(null=True)  # it holds patients' rows
    format = models.CharField(max_length=50, blank=True)  # of `fitted`; empty once that is gone
    in_service = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["clinic", "outcome", "number"], name="one_model_per_number"),
            models.UniqueConstraint(
                fields=["clinic", "outcome"], condition=models.Q(in_service=True), name="one_model_in_service"
            ),
        ]

    @classmethod
    def brief(cls, clinic_id: UUID) -> models.QuerySet[Self]:
        return cls.of(clinic_id).defer("fitted", "sections").order_by("-number")

    def can_serve(self, outcome: Outcome) -> bool:
        return self.useful and bool(self.format) and self.declaration == outcome.declaration


class Prediction(Record):
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="predictions", db_index=False)
    outcome = models.CharField(max_length=50)
    model_version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="+")
    version_number = models.PositiveIntegerField()  # so that showing it loads no model
    digest = models.CharField(max_length=64)  # of the model and the predictors

    value = models.JSONField()  # the number, or the likeliest class
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    probabilities = models.JSONField()
    explains = models.CharField(max_length=200, blank=True)  # the class whose chance the contributions move
    contributions = models.JSONField()
    missing = models.JSONField()
    outside_training = models.JSONField()
    uncertain = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["patient", "outcome"], name="one_prediction_per_outcome")
        ]
