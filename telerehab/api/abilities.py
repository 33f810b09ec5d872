"""What the adaptive model has learned of patients and tasks."""

from typing import Any

from django.http import Http404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from telerehab.api.base import StaffView
from telerehab.catalog.models import TaskVersion, definition
from telerehab.patients.models import Patient
from telerehab.therapy.history import CURVE_RUNS, abilities_of, executions_of
from telerehab.therapy.models import Calibration


class PointSerializer(serializers.Serializer[Any]):
    at = serializers.DateTimeField()
    score = serializers.FloatField(
        help_text="Expected on a typical task at middle difficulty, on a usual day."
    )
    low = serializers.FloatField(help_text="An 80% interval.")
    high = serializers.FloatField()


class CurvesSerializer(serializers.Serializer[Any]):
    calibration = serializers.IntegerField(allow_null=True)
    curves = serializers.DictField(child=PointSerializer(many=True), help_text="By subfunction.")


class LearnedTaskSerializer(serializers.Serializer[Any]):
    task = serializers.SlugField()
    task_version = serializers.IntegerField()
    results = serializers.IntegerField()
    easiest_score = serializers.FloatField(
        help_text="Expected of a moderately impaired patient at admission."
    )
    hardest_score = serializers.FloatField()
    guessing_floor = serializers.FloatField(help_text="Percent.")
    costs = serializers.DictField(
        child=serializers.ListField(child=serializers.FloatField()),
        help_text="For each value of each parameter, the log odds lost against its easiest.",
    )


class CalibrationSerializer(serializers.Serializer[Any]):
    calibration = serializers.IntegerField(allow_null=True, help_text="Its version.")
    spreads = serializers.DictField(child=serializers.FloatField(), help_text="In log odds.")
    tasks = LearnedTaskSerializer(many=True)


class AbilityCurves(StaffView):
    serializer_class = CurvesSerializer

    def get(self, request: Request, **_: Any) -> Response:
        """Ability at each session. Unlike raw scores, it is comparable over time while difficulty adapts."""
        pre = self.find(Patient).latest_pre()
        if pre is None:
            raise Http404("The patient has no PRE assessment.")
        abilities = abilities_of(pre, executions_of(pre), CURVE_RUNS)
        return self.show({"calibration": abilities.calibration.version, "curves": abilities.curves()})


class ClinicCalibration(StaffView):
    serializer_class = CalibrationSerializer

    def get(self, request: Request) -> Response:
        """How hard each task has proved to be."""
        calibration = Calibration.in_force(self.clinic.id)
        versions = TaskVersion.latest_of(self.clinic.id).order_by("task__slug").values_list("id", flat=True)
        tasks = [calibration.summary_of(definition(each)) for each in versions]
        return self.show({"calibration": calibration.version, "spreads": calibration.spreads, "tasks": tasks})
