from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from telerehab.api.base import StaffList, StaffView
from telerehab.api.parsing import RowSerializer
from telerehab.catalog.models import Task
from telerehab.patients.models import Patient
from telerehab.therapy.actions import plans, treatments
from telerehab.therapy.models import Exclusion, Treatment


class TreatmentSerializer(RowSerializer):
    sessions = serializers.IntegerField(source="session_count", min_value=1, max_value=1000, required=False)

    class Meta:
        model = Treatment
        exclude = ["clinic", "session_count", "rescheduled_on", "stopped_on"]
        read_only_fields = ["patient"]


class ExclusionSerializer(RowSerializer):
    task = serializers.SlugField(source="task.slug", read_only=True)

    class Meta:
        model = Exclusion
        fields = ["task", "created_at"]


class Treatments(StaffList):
    serializer_class = TreatmentSerializer

    def get_queryset(self) -> QuerySet[Treatment]:
        return self.find(Patient).treatments.all()

    @extend_schema(responses={201: TreatmentSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Needs a PRE assessment. A worker drafts the first block within moments."""
        return self.show(
            treatments.start_treatment(actor=self.actor, patient=self.find(Patient), **self.read()), 201
        )


class OneTreatment(StaffView):
    serializer_class = TreatmentSerializer

    def get(self, request: Request, **_: Any) -> Response:
        return self.show(self.find(Treatment))

    def patch(self, request: Request, **_: Any) -> Response:
        """Changes the terms of the sessions that have not begun."""
        return self.show(
            treatments.change_treatment(actor=self.actor, treatment=self.find(Treatment), **self.read())
        )


class MoveTreatment(StaffView):
    serializer_class = TreatmentSerializer

    @extend_schema(request=None)
    def post(self, request: Request, move: Callable[..., None], **_: Any) -> Response:
        """A device is offered sessions only while the treatment is active. Its results are always taken."""
        treatment = self.find(Treatment)
        move(actor=self.actor, treatment=treatment)
        return self.show(treatment)


class Exclusions(StaffList):
    serializer_class = ExclusionSerializer

    def get_queryset(self) -> QuerySet[Exclusion]:
        return self.find(Patient).exclusions.select_related("task")


@extend_schema(request=None, responses={204: None})
class OneExclusion(StaffView):
    def put(self, request: Request, slug: str, **_: Any) -> Response:
        """Takes the task out of the patient's plan at once, and keeps it out."""
        plans.exclude_task(actor=self.actor, patient=self.find(Patient), task=self.find(Task, slug=slug))
        return Response(status=204)

    def delete(self, request: Request, slug: str, **_: Any) -> Response:
        """Allows the task again."""
        plans.allow_task(actor=self.actor, patient=self.find(Patient), task=self.find(Task, slug=slug))
        return Response(status=204)
