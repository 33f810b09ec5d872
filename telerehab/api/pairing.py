from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import AnonRateThrottle

from telerehab.api.base import StaffView, View
from telerehab.api.parsing import Id, Strict
from telerehab.patients import pairing
from telerehab.patients.models import Patient


class CodeSerializer(serializers.Serializer[Any]):
    code = serializers.CharField(help_text="Shown once.")
    expires_at = serializers.DateTimeField()


class PairSerializer(Strict):
    code = serializers.CharField(max_length=50, help_text="Case, spaces and hyphens do not matter.")
    name = serializers.CharField(max_length=200, help_text="Of the device.")
    attempt = Id(required=False, help_text="A random id. If the reply is lost, send the same again.")


class PairedSerializer(serializers.Serializer[Any]):
    token = serializers.CharField()
    patient = serializers.UUIDField()


class PairingRate(AnonRateThrottle):
    rate = "10/min"

    def get_cache_key(self, request: Request, view: Any) -> str:
        return f"pairing-{self.get_ident(request)}"


class Codes(StaffView):
    serializer_class = CodeSerializer

    @extend_schema(request=None, responses={201: CodeSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Makes a pairing code, in place of any that is unused."""
        issued, code = pairing.issue_code(actor=self.actor, patient=self.find(Patient))
        return self.show({"code": code, "expires_at": issued.expires_at}, 201)


class Pair(View):
    serializer_class = PairedSerializer
    authentication_classes = ()
    permission_classes = ()
    throttle_classes = (PairingRate,)

    @extend_schema(request=PairSerializer, responses={201: PairedSerializer})
    def post(self, request: Request) -> Response:
        """Exchanges a pairing code for a device's token."""
        device, token = pairing.redeem(**self.read(PairSerializer))
        return self.show({"token": token, "patient": device.patient_id}, 201)
