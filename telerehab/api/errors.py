"""Errors as RFC 9457 problem details."""

import logging
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Any

from django.core import exceptions as django
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpResponse, JsonResponse
from rest_framework import exceptions as drf

from telerehab.clinics.rules import Conflict
from telerehab.patients.models import Patient

logger = logging.getLogger(__name__)

CONTENT_TYPE = "application/problem+json"
FAILURES = {
    400: "The request cannot be read.",
    403: "The request is not allowed.",
    404: "There is no such address. Ids are UUIDs, and addresses have no trailing slash.",
    500: "The server failed. Its log says where.",
}
Errors = Mapping[str, list[str]]


def problem(status: int, detail: str, errors: Errors | None = None, **headers: str) -> HttpResponse:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    return JsonResponse(
        body | {"errors": errors or {}}, status=status, content_type=CONTENT_TYPE, headers=headers
    )


def by_field(detail: Any) -> Errors:
    """Flattens nested messages, under names such as `parameters.0.values`."""

    def walk(node: Any, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
        if isinstance(node, str):
            yield ".".join(path) or "body", str(node)
            return
        for key, child in node.items() if isinstance(node, Mapping) else enumerate(node):
            unnamed = key in ("non_field_errors", "__all__") or (
                isinstance(node, list) and isinstance(child, str)
            )
            yield from walk(child, path if unnamed else (*path, str(key)))

    errors: dict[str, list[str]] = {}
    for name, message in walk(detail, ()):
        errors.setdefault(name, []).append(message)
    return errors


def handle(error: Exception, context: Any) -> HttpResponse | None:
    match error:
        case Conflict():
            return _refusal(409, error.message_dict)
        case django.ValidationError():
            return _refusal(400, error.message_dict)
        case drf.ValidationError():
            return _refusal(400, error.detail)
        case django.RequestDataTooBig():
            return problem(413, "The body is over the limit of 1 MiB.")
        case drf.NotAuthenticated() | drf.AuthenticationFailed():
            return problem(401, str(error.detail), None, **{"WWW-Authenticate": "Bearer"})
        case drf.Throttled():
            return problem(429, str(error.detail), None, **{"Retry-After": str(error.wait or 1)})  # type: ignore[attr-defined]
        case drf.APIException():
            return problem(error.status_code, str(error.detail))
        case Patient.DoesNotExist():
            return problem(410, "The patient has been erased. Delete what you hold of them.")
        case Http404():
            return problem(404, str(error))
        case OperationalError() | InterfaceError():
            logger.error("The database is unavailable (%s).", type(error.__cause__).__name__)
            return outage()
    return None


def outage() -> HttpResponse:
    return problem(503, "The database is unavailable. Send the request again.", None, **{"Retry-After": "5"})


def _refusal(status: int, detail: Any) -> HttpResponse:
    errors = by_field(detail)
    return problem(status, " ".join(f"{name}: {' '.join(each)}" for name, each in errors.items()), errors)
