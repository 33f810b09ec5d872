from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from telerehab.api.access import IsAdministrator, StaffReadAdministratorWrites
from telerehab.api.base import StaffList, StaffView
from telerehab.api.parsing import Limits, Names, Ratings, RowSerializer, Strict
from telerehab.clinics import tokens
from telerehab.exchange.fhir import bundle_of
from telerehab.patients import actions
from telerehab.patients.models import Assessment, Device, Norm, Patient
from telerehab.privacy.actions import erase_patient


class PatientSerializer(RowSerializer):
    therapist = serializers.UUIDField(source="therapist_id", required=False, allow_null=True)
    limits = Limits(help_text="Tasks that are unsuitable for any of these are left out of plans.")

    class Meta:
        model = Patient
        exclude = ["clinic", "search_key"]
        extra_kwargs = {"time_zone": {"required": False, "help_text": "By default the clinic's."}}


class AssessmentSerializer(RowSerializer):
    impairment = Ratings(required=False, help_text="Subfunction to 0-4. One that is absent is untested.")
    scores = Names(
        child=serializers.FloatField(min_value=-1e9, max_value=1e9),
        required=False,
        help_text="Test to raw score.",
    )
    z_scores = serializers.DictField(child=serializers.FloatField(), read_only=True)

    class Meta:
        model = Assessment
        fields = ["id", "phase", "taken_on", "impairment", "scores", "z_scores"]


class DeviceSerializer(RowSerializer):
    class Meta:
        model = Device
        fields = ["id", "name", "created_at", "revoked_at"]


class NewDeviceSerializer(DeviceSerializer):
    token = serializers.CharField(read_only=True, help_text="Shown once.")

    class Meta(DeviceSerializer.Meta):
        fields = [*DeviceSerializer.Meta.fields, "token"]


class NormSerializer(RowSerializer):
    class Meta:
        model = Norm
        exclude = ["id", "clinic", "created_at"]
        read_only_fields = ["test"]


class ErasureSerializer(Strict):
    reference = serializers.CharField(help_text="The patient's, to guard against a wrong id.")


class BandsSerializer(Strict):
    bands = serializers.ListField(child=NormSerializer(), max_length=500)


@extend_schema_view(get=extend_schema(parameters=[OpenApiParameter("reference")]))
class Patients(StaffList):
    serializer_class = PatientSerializer

    def get_queryset(self) -> QuerySet[Patient]:
        return self.all(Patient).filter(**self.asked("reference"))

    @extend_schema(responses={201: PatientSerializer})
    def post(self, request: Request) -> Response:
        return self.show(actions.add_patient(actor=self.actor, clinic=self.clinic, **self.read()), 201)


class OnePatient(StaffView):
    serializer_class = PatientSerializer

    def get(self, request: Request, **_: Any) -> Response:
        return self.show(self.find(Patient))

    def patch(self, request: Request, **_: Any) -> Response:
        return self.show(actions.change_patient(actor=self.actor, patient=self.find(Patient), **self.read()))


class ErasePatient(StaffView):
    permission_classes = [IsAdministrator]

    @extend_schema(request=ErasureSerializer, responses={204: None})
    def post(self, request: Request, **_: Any) -> Response:
        """Deletes all of the patient's data, for good."""
        erase_patient(actor=self.actor, patient=self.find(Patient), **self.read(ErasureSerializer))
        return Response(status=204)


class FhirRenderer(JSONRenderer):
    media_type = "application/fhir+json"


class FhirBundle(StaffView):
    renderer_classes = [FhirRenderer, JSONRenderer]

    @extend_schema(responses=dict)
    def get(self, request: Request, **_: Any) -> Response:
        """A FHIR R4 Bundle: Patient, Observation, CarePlan and RiskAssessment."""
        return Response(bundle_of(self.find(Patient)))


class Assessments(StaffList):
    serializer_class = AssessmentSerializer

    def get_queryset(self) -> QuerySet[Assessment]:
        return self.find(Patient).assessments.all()

    @extend_schema(responses={201: AssessmentSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Takes ratings, test scores or both. To correct one, post it again with the same date."""
        return self.show(
            actions.record_assessment(actor=self.actor, patient=self.find(Patient), **self.read()), 201
        )


class Devices(StaffList):
    serializer_class = DeviceSerializer

    def get_queryset(self) -> QuerySet[Device]:
        return self.find(Patient).devices.all()

    @extend_schema(responses={201: NewDeviceSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        device, token = actions.add_device(actor=self.actor, patient=self.find(Patient), **self.read())
        return self.show(device, 201, token=token)


class OneDevice(StaffView):
    serializer_class = DeviceSerializer

    def delete(self, request: Request, **_: Any) -> Response:
        """Revokes its token."""
        tokens.revoke(actor=self.actor, credential=self.find(Device))
        return Response(status=204)


class Norms(StaffList):
    serializer_class = NormSerializer

    def get_queryset(self) -> QuerySet[Norm]:
        return self.all(Norm)


class NormsOfTest(StaffView):
    serializer_class = BandsSerializer
    permission_classes = [StaffReadAdministratorWrites]

    def put(self, request: Request, test: str) -> Response:
        """Replaces the norms of one test. No bands removes it."""
        return self.show(
            {"bands": actions.set_norms(actor=self.actor, clinic=self.clinic, test=test, **self.read())}
        )
