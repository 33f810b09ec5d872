from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from telerehab.api.base import StaffList, StaffView
from telerehab.api.parsing import RowSerializer
from telerehab.outcomes import actions
from telerehab.outcomes.models import ModelVersion, Prediction
from telerehab.patients.models import Patient


class ModelVersionSerializer(RowSerializer):
    class Meta:
        model = ModelVersion
        fields = ["outcome", "number", "created_at", "useful", "reason", "validation"]


class PredictionSerializer(RowSerializer):
    model_version = serializers.IntegerField(source="model_version.number")

    class Meta:
        model = Prediction
        fields = ["outcome", "probability", "model_version", "created_at"]


class Models(StaffList):
    """Each training and its validation, newest first."""

    serializer_class = ModelVersionSerializer
    ordering = ("-created_at", "id")

    def get_queryset(self) -> QuerySet[ModelVersion]:
        return self.all(ModelVersion)


class Retrain(StaffView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request) -> Response:
        """Runs tonight's training now."""
        actions.retrain_now(actor=self.actor, clinic=self.clinic)
        return Response(status=202)


class Predictions(StaffList):
    serializer_class = PredictionSerializer

    def get_queryset(self) -> QuerySet[Prediction]:
        return self.find(Patient).predictions.select_related("model_version")
