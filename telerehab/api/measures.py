from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from telerehab.api.access import StaffReadAdministratorWrites
from telerehab.api.base import DeviceView, StaffList, StaffView, WholeList
from telerehab.api.parsing import RowSerializer
from telerehab.measures import actions
from telerehab.measures.derived import DERIVED
from telerehab.measures.models import Measure, Measurement, StepDay
from telerehab.outcomes.models import measures_of
from telerehab.patients.models import Patient


class MeasureSerializer(RowSerializer):
    levels = serializers.ListField(child=serializers.CharField(max_length=50), max_length=100, required=False)
    derived = serializers.SerializerMethodField(help_text="Worked out from other values, so never posted.")

    class Meta:
        model = Measure
        fields = ["code", "name", "unit", "low", "high", "levels", "loinc", "derived"]
        read_only_fields = ["code"]

    def get_derived(self, measure: Measure) -> bool:
        return measure.code in DERIVED


class MeasurementSerializer(RowSerializer):
    class Meta:
        model = Measurement
        fields = ["id", "measure", "phase", "taken_on", "value"]


class StepDaySerializer(RowSerializer):
    worn = serializers.BooleanField(required=False, help_text="By default, whether there were any steps.")

    class Meta:
        model = StepDay
        fields = ["date", "steps", "worn"]


class Measures(WholeList):
    serializer_class = MeasureSerializer

    def rows(self) -> list[Measure]:
        return list(measures_of(self.clinic.id).values())


class OneMeasure(StaffView):
    serializer_class = MeasureSerializer
    permission_classes = [StaffReadAdministratorWrites]

    def put(self, request: Request, code: str) -> Response:
        """Defines a measure of the clinic's own: a number with a range, or a category with levels."""
        return self.show(
            actions.define_measure(actor=self.actor, clinic=self.clinic, code=code, **self.read())
        )


class Measurements(StaffList):
    serializer_class = MeasurementSerializer

    def get_queryset(self) -> QuerySet[Measurement]:
        return self.find(Patient).measurements.all()

    @extend_schema(request=MeasurementSerializer(many=True), responses=MeasurementSerializer(many=True))
    def post(self, request: Request, **_: Any) -> Response:
        """Takes a list, all or none. The same measure, phase and date again corrects the value."""
        patient = self.find(Patient)
        return self.show_all(
            actions.record_measurements(actor=self.actor, patient=patient, entries=self.read_list())
        )


class OneMeasurement(StaffView):
    serializer_class = MeasurementSerializer

    def delete(self, request: Request, **_: Any) -> Response:
        actions.remove_measurement(actor=self.actor, measurement=self.find(Measurement))
        return Response(status=204)


TAKES_STEPS = extend_schema(request=StepDaySerializer(many=True), responses=StepDaySerializer(many=True))


class Steps(StaffList):
    serializer_class = StepDaySerializer
    ordering = ("date",)

    def get_queryset(self) -> QuerySet[StepDay]:
        return self.find(Patient).step_days.all()

    @TAKES_STEPS
    def post(self, request: Request, **_: Any) -> Response:
        """Takes a list of days, all or none. A day that is sent again is corrected."""
        patient = self.find(Patient)
        return self.show_all(
            actions.record_steps(actor=self.actor, patient=patient, entries=self.read_list())
        )


class OwnSteps(DeviceView):
    serializer_class = StepDaySerializer

    @TAKES_STEPS
    def post(self, request: Request) -> Response:
        """Takes each day's count so far. The highest stands, so sending one again is safe."""
        days = actions.record_steps(actor=self.actor, patient=self.patient, entries=self.read_list())
        return self.show_all(days)
