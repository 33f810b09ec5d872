"""The audit trail, and the jobs that are owed."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from telerehab.api.access import IsAdministrator
from telerehab.api.base import StaffList, StaffView
from telerehab.api.parsing import RowSerializer
from telerehab.clinics import actions
from telerehab.clinics.models import AuditEntry
from telerehab.outbox import actions as outbox
from telerehab.outbox.models import Job


class AuditEntrySerializer(RowSerializer):
    class Meta:
        model = AuditEntry
        exclude = ["id", "clinic"]


class JobSerializer(RowSerializer):
    state = serializers.ChoiceField(["waiting", "running", "parked"])

    class Meta:
        model = Job
        fields = ["kind", "subject", "state", "owed_since", "attempts", "error"]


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
