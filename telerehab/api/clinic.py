"""The clinic itself: settings, staff, tokens, the audit trail and jobs."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from telerehab.api.access import IsAdministrator, StaffReadAdministratorWrites
from telerehab.api.base import StaffList, StaffView
from telerehab.api.parsing import RowSerializer
from telerehab.clinics import actions, tokens
from telerehab.clinics.models import AuditEntry, Clinic, Staff, StaffToken
from telerehab.outbox import actions as outbox
from telerehab.outbox.models import Job


class ClinicSerializer(RowSerializer):
    name = serializers.CharField(max_length=200)
    cutoffs = serializers.ListField(child=serializers.FloatField(min_value=-100, max_value=100))

    class Meta:
        model = Clinic
        exclude = ["last_night", "pseudonym_key", "withdrawals"]


class StaffSerializer(RowSerializer):
    email = serializers.EmailField(max_length=254)

    class Meta:
        model = Staff
        fields = ["id", "email", "name", "role", "is_active"]


class TokenSerializer(RowSerializer):
    class Meta:
        model = StaffToken
        fields = ["id", "name", "staff", "created_at", "revoked_at"]
        read_only_fields = ["staff"]


class NewTokenSerializer(TokenSerializer):
    token = serializers.CharField(read_only=True, help_text="Shown once.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "token"]


class AuditEntrySerializer(RowSerializer):
    class Meta:
        model = AuditEntry
        exclude = ["id", "clinic"]


class JobSerializer(RowSerializer):
    state = serializers.ChoiceField(["waiting", "running", "parked"])

    class Meta:
        model = Job
        fields = ["kind", "subject", "state", "owed_since", "attempts", "error"]


class ClinicView(StaffView):
    serializer_class = ClinicSerializer
    permission_classes = [StaffReadAdministratorWrites]

    def get(self, request: Request) -> Response:
        return self.show(self.clinic)

    def patch(self, request: Request) -> Response:
        """Changes the time zone, the suitability weights or the cut-offs."""
        return self.show(actions.change_clinic(actor=self.actor, clinic=self.clinic, **self.read()))


class StaffMembers(StaffList):
    serializer_class = StaffSerializer
    permission_classes = [StaffReadAdministratorWrites]

    def get_queryset(self) -> QuerySet[Staff]:
        return self.all(Staff)

    @extend_schema(responses={201: StaffSerializer})
    def post(self, request: Request) -> Response:
        return self.show(actions.add_staff(actor=self.actor, clinic=self.clinic, **self.read()), 201)


class StaffMember(StaffView):
    serializer_class = StaffSerializer
    permission_classes = [IsAdministrator]

    def patch(self, request: Request, **_: Any) -> Response:
        """The tokens of someone who is not active stop working at once."""
        return self.show(actions.change_staff(actor=self.actor, staff=self.find(Staff), **self.read()))


class TokenView(StaffView):
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[StaffToken]:
        return self.staff.revocable_tokens()


class Tokens(TokenView, StaffList):
    """Your own tokens. An administrator sees everyone's."""

    @extend_schema(responses={201: NewTokenSerializer})
    def post(self, request: Request) -> Response:
        """Makes another token for you."""
        credential, token = actions.issue_token(actor=self.actor, staff=self.staff, **self.read())
        return self.show(credential, 201, token=token)


class Token(TokenView):
    def delete(self, request: Request, id: Any) -> Response:
        """Revokes it."""
        tokens.revoke(actor=self.actor, credential=get_object_or_404(self.get_queryset(), id=id))
        return Response(status=204)


class Audit(StaffList):
    """Every write, and every read of a patient, newest first."""

    serializer_class = AuditEntrySerializer
    permission_classes = [IsAdministrator]
    ordering = ("-created_at", "-id")

    def get_queryset(self) -> QuerySet[AuditEntry]:
        return self.all(AuditEntry)


class Jobs(StaffList):
    """The jobs that workers still owe. A parked one has failed too often to be tried again by itself."""

    serializer_class = JobSerializer
    ordering = ("id",)

    def get_queryset(self) -> QuerySet[Job]:
        return outbox.unfinished(self.clinic.id)


class RetryJobs(StaffView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request) -> Response:
        """Tries the parked jobs again."""
        actions.retry_jobs(actor=self.actor, clinic=self.clinic)
        return Response(status=204)
