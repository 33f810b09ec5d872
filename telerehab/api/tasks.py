from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from telerehab.api.access import StaffReadAdministratorWrites
from telerehab.api.base import StaffList, StaffView
from telerehab.api.parsing import Limits, Ratings, RowSerializer, Strict
from telerehab.catalog import actions
from telerehab.catalog.models import Task, TaskVersion


class ParameterSerializer(Strict):
    name = serializers.CharField(max_length=64)
    values = serializers.ListField(help_text="Numbers, text or booleans, easiest first.")
    weights = serializers.ListField(
        child=serializers.FloatField(), required=False, help_text="By default 0, 1, 2..."
    )


class TaskSerializer(RowSerializer):
    slug = serializers.SlugField(source="task.slug", read_only=True)
    version = serializers.IntegerField(source="number", read_only=True)
    retired = serializers.BooleanField(source="task.retired", read_only=True)
    suitability = Ratings()
    unsuitable_for = Limits(
        help_text="Patients with any of these limits are not given it. Left out, it stays."
    )
    parameters = serializers.ListField(child=ParameterSerializer())

    class Meta:
        model = TaskVersion
        fields = [
            "slug",
            "version",
            "retired",
            "name",
            "subfunction",
            "minutes",
            "suitability",
            "parameters",
            "unsuitable_for",
        ]


class TaskView(StaffView):
    serializer_class = TaskSerializer
    permission_classes = [StaffReadAdministratorWrites]

    def get_queryset(self) -> QuerySet[TaskVersion]:
        return TaskVersion.latest_of(self.clinic.id)


class Tasks(TaskView, StaffList):
    """The latest version of each task."""


class OneTask(TaskView):
    def get(self, request: Request, slug: str) -> Response:
        return self.show(get_object_or_404(self.get_queryset(), task__slug=slug))

    @extend_schema(responses={200: TaskSerializer})
    def put(self, request: Request, slug: str) -> Response:
        """Creates the task or, if anything differs, its next version."""
        return self.show(actions.publish_task(actor=self.actor, clinic=self.clinic, slug=slug, **self.read()))

    def delete(self, request: Request, **lookup: Any) -> Response:
        """Retires it from new plans. Its history stays."""
        actions.retire_task(actor=self.actor, task=self.find(Task, **lookup))
        return Response(status=204)
