from django.db import models

from telerehab.clinics.models import Record
from telerehab.patients.models import Patient


class ModelVersion(Record):
    """One training of one outcome's model, with its validation out of sample."""

    outcome = models.SlugField()
    number = models.PositiveIntegerField()
    data_digest = models.CharField(max_length=64)  # so that unchanged data are not trained on again
    model = models.JSONField(null=True)
    validation = models.JSONField()
    useful = models.BooleanField()  # it clearly beats knowing nothing, so it is served
    reason = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["clinic", "outcome", "number"], name="one_model_per_number")
        ]


class Prediction(Record):
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="predictions")
    outcome = models.SlugField()
    model_version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="+")
    probability = models.FloatField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["patient", "outcome"], name="one_prediction_per_outcome")
        ]
