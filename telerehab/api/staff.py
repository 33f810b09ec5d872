"""Staff and their tokens."""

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
from telerehab.clinics.models import Staff, StaffToken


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
