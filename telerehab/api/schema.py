"""What the OpenAPI schema says of every call."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers

from telerehab.api.errors import CONTENT_TYPE


class ProblemSerializer(serializers.Serializer[Any]):
    """RFC 9457 problem details."""

    def get_fields(self) -> dict[str, Any]:
        return {
            "type": serializers.CharField(),
            "title": serializers.CharField(),
            "status": serializers.IntegerField(),
            "detail": serializers.CharField(),
            "errors": messages_by_field(),
        }


def messages_by_field() -> serializers.DictField:
    return serializers.DictField(child=serializers.ListField(child=serializers.CharField()))


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "telerehab.api.access.BearerToken"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation: Any = super().get_operation(*args, **kwargs)
        if operation is None:
            return None
        problem = {CONTENT_TYPE: {"schema": self.resolve_serializer(ProblemSerializer, "response").ref}}
        operation["responses"]["4XX"] = {
            "description": "Refused. `errors` names the fields.",
            "content": problem,
        }
        operation["responses"]["503"] = {
            "description": "An outage. Wait for `Retry-After`.",
            "content": problem,
        }
        return operation
