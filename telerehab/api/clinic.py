"""The clinic's settings."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from telerehab.api.access import StaffReadAdministratorWrites
from telerehab.api.base import StaffView
from telerehab.api.parsing import RowSerializer
from telerehab.clinics import actions
from telerehab.clinics.models import Clinic


class ClinicSerializer(RowSerializer):
    name = serializers.CharField(max_length=200)
    cutoffs = serializers.ListField(child=serializers.FloatField(min_value=-100, max_value=100))

    class Meta:
        model = Clinic
        exclude = ["last_night", "pseudonym_key", "withdrawals"]


class ClinicView(StaffView):
    serializer_class = ClinicSerializer
    permission_classes = [StaffReadAdministratorWrites]

    def get(self, request: Request) -> Response:
        return self.show(self.clinic)

    def patch(self, request: Request) -> Response:
        """Changes the time zone, the suitability weights or the cut-offs."""
        return self.show(actions.change_clinic(actor=self.actor, clinic=self.clinic, **self.read()))
