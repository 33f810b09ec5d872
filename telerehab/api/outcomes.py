from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from predictors import methods
from telerehab.api.access import StaffReadAdministratorWrites
from telerehab.api.base import StaffList, StaffView, WholeList
from telerehab.api.parsing import Choice, RowSerializer, Strict
from telerehab.outcomes import actions
from telerehab.outcomes.models import DECLARATION, ModelVersion, Outcome, Prediction
from telerehab.outcomes.standing import Standing, standings_of
from telerehab.patients.models import Patient


def words(most: int, **options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(max_length=50), max_length=most, **options)


class ConditionSerializer(Strict):
    measure = serializers.CharField(max_length=50)
    level = serializers.CharField(max_length=50, required=False)
    at_least = serializers.FloatField(required=False, min_value=-1e9, max_value=1e9)
    below = serializers.FloatField(required=False, min_value=-1e9, max_value=1e9)


class DeclarationSerializer(RowSerializer):
    cuts = serializers.ListField(
        child=serializers.FloatField(min_value=-1e9, max_value=1e9), max_length=9, required=False
    )
    classes = words(10, required=False)
    cohort = serializers.ListField(child=ConditionSerializer(), max_length=20, required=False)
    predictors = words(200)

    class Meta:
        model = Outcome
        fields = ["name", *DECLARATION]


class ChoiceSerializer(Strict):
    method = Choice(methods.NAMES)
    held_version = serializers.IntegerField(
        min_value=1, max_value=10**9, allow_null=True, help_text="To roll back to. Null follows the latest."
    )


class ModelVersionSerializer(RowSerializer):
    metrics = serializers.DictField(child=serializers.FloatField())

    class Meta:
        model = ModelVersion
        exclude = ["clinic", "withdrawals", "digest", "declaration", "sections", "fitted", "format"]


class ModelReportSerializer(ModelVersionSerializer):
    class Meta:
        model = ModelVersion
        exclude = ["clinic", "withdrawals", "digest", "fitted", "format"]


class StandingSerializer(serializers.Serializer[Standing]):
    code = serializers.CharField(source="outcome.code")
    built_in = serializers.BooleanField(source="outcome.is_built_in")
    declaration = DeclarationSerializer(source="outcome")
    method = serializers.CharField(source="choice.method")
    held_version = serializers.IntegerField(source="choice.held_version", allow_null=True)
    served = ModelVersionSerializer(allow_null=True)
    latest = ModelVersionSerializer(allow_null=True)


class ContributionSerializer(serializers.Serializer[Any]):
    predictor = serializers.CharField()
    value = serializers.JSONField()
    effect = serializers.FloatField(help_text="On the number, or on the probability of `explains`.")


class PredictionSerializer(RowSerializer):
    model_version = serializers.IntegerField(source="version_number")
    probabilities = serializers.DictField(child=serializers.FloatField())
    contributions = ContributionSerializer(many=True)

    class Meta:
        model = Prediction
        exclude = ["id", "clinic", "patient", "digest", "version_number"]


class Outcomes(WholeList):
    """Each outcome, with the model that is served and the latest training."""

    serializer_class = StandingSerializer

    def rows(self) -> list[Standing]:
        return list(standings_of(self.clinic.id).values())


class OneOutcome(StaffView):
    serializer_class = StandingSerializer
    permission_classes = [StaffReadAdministratorWrites]

    def get(self, request: Request, code: str) -> Response:
        return self.show(self._standing(code))

    @extend_schema(request=DeclarationSerializer)
    def put(self, request: Request, code: str) -> Response:
        """Declares an outcome of the clinic's own, and trains it."""
        declaration = self.read(DeclarationSerializer)
        actions.declare_outcome(actor=self.actor, clinic=self.clinic, code=code, **declaration)
        return self.get(request, code)

    @extend_schema(request=ChoiceSerializer)
    def patch(self, request: Request, code: str) -> Response:
        """Chooses its method, or rolls it back."""
        outcome = self._standing(code).outcome
        actions.choose(actor=self.actor, clinic=self.clinic, outcome=outcome, **self.read(ChoiceSerializer))
        return self.get(request, code)

    def delete(self, request: Request, code: str) -> Response:
        """Removes it with its models and predictions."""
        actions.remove_outcome(actor=self.actor, clinic=self.clinic, code=self._standing(code).outcome.code)
        return Response(status=204)

    def _standing(self, code: str) -> Standing:
        if standing := standings_of(self.clinic.id).get(code):
            return standing
        raise Http404("The clinic has no such outcome.")


@extend_schema_view(get=extend_schema(parameters=[OpenApiParameter("outcome")]))
class Models(StaffList):
    """Each training and its figures, newest first."""

    serializer_class = ModelVersionSerializer
    ordering = ("-created_at", "id")

    def get_queryset(self) -> QuerySet[ModelVersion]:
        return ModelVersion.brief(self.clinic.id).filter(**self.asked("outcome"))


class OneModel(StaffView):
    serializer_class = ModelReportSerializer

    def get(self, request: Request, **_: Any) -> Response:
        """With the tables and plots of its validation."""
        return self.show(self.find(ModelVersion))


class Retrain(StaffView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request) -> Response:
        """Runs tonight's training now."""
        actions.retrain_now(actor=self.actor, clinic=self.clinic)
        return Response(status=202)


class Predictions(StaffList):
    serializer_class = PredictionSerializer

    def get_queryset(self) -> QuerySet[Prediction]:
        return self.find(Patient).predictions.all()
