"""What a patient's app calls."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from telerehab.api.base import DeviceView
from telerehab.api.parsing import Choice, Id, Strict
from telerehab.api.plans import SessionSerializer
from telerehab.api.results import PlayedSerializer, ReceiptsSerializer, upload
from telerehab.therapy.actions.plans import close_session
from telerehab.therapy.actions.problems import report_problem
from telerehab.therapy.models import Problem, Session, Treatment
from telerehab.therapy.progress import agenda_of
from telerehab.therapy.runs import Played


class AgendaSerializer(serializers.Serializer[Any]):
    up_to_date = serializers.BooleanField(help_text="Whether the plan reflects every result received.")
    state = serializers.ChoiceField(
        Treatment.State.values,
        allow_null=True,
        help_text="Of the treatment. Active with no session awaits approval.",
    )
    played_today = serializers.BooleanField()
    sessions_per_day = serializers.IntegerField()
    sessions_left_today = serializers.IntegerField(
        help_text="One that is begun but not finished is among them."
    )


class NextSessionSerializer(AgendaSerializer):
    session = SessionSerializer(source="next_session", allow_null=True)


class OfflineBlockSerializer(AgendaSerializer):
    sessions = SessionSerializer(many=True)


class ProblemReportSerializer(Strict):
    id = Id(source="uid", help_text="Made by the device. Sending one again is safe.")
    kind = Choice(Problem.Kind.values)
    item = Id(required=False)
    detail = serializers.CharField(max_length=4000, required=False, allow_blank=True)


class NextSession(DeviceView):
    serializer_class = NextSessionSerializer

    def get(self, request: Request) -> Response:
        """The first approved session that is not finished, whatever its date."""
        return self.show(agenda_of(self.patient, most=1))


class OfflineBlock(DeviceView):
    serializer_class = OfflineBlockSerializer

    def get(self, request: Request) -> Response:
        """Every approved session that is not finished, to keep for use offline."""
        return self.show(agenda_of(self.patient))


class CloseOwnSession(DeviceView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: Any) -> Response:
        """Finishes a session whose minutes are spent."""
        own = Session.of(self.patient.clinic_id).filter(treatment__patient=self.patient)
        close_session(actor=self.actor, session=get_object_or_404(own, id=id))
        return Response(status=204)


class OwnResults(DeviceView):
    @extend_schema(request=PlayedSerializer(many=True), responses={200: ReceiptsSerializer})
    def post(self, request: Request) -> HttpResponse:
        """Takes up to 500 results, and answers once they are durable. Sending one again is safe."""
        return upload(request, Played, self.actor, self.device.patient_id)


class OwnProblems(DeviceView):
    serializer_class = ProblemReportSerializer

    @extend_schema(responses={204: None})
    def post(self, request: Request) -> Response:
        """Tells the therapist of a task that the app lacks, or of a result that was refused."""
        report_problem(actor=self.actor, patient=self.patient, **self.read())
        return Response(status=204)
