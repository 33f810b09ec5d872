from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from telerehab.console.errors import error_page
from telerehab.tables.limits import MOST_UPLOAD_BYTES

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


class Pages:
    """Keeps browsers to our own scripts and styles, and uploads to their limit."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = error_page(413) if _is_too_large(request) else self.get_response(request)
        is_reference = request.path == "/api/docs"  # Swagger UI styles itself inline
        response["Content-Security-Policy"] = POLICY + "; style-src 'self' 'unsafe-inline'" * is_reference
        return response


def _is_too_large(request: HttpRequest) -> bool:
    """Django sets no limit on files, and would store one before any view could refuse it."""
    most = MOST_UPLOAD_BYTES if request.path == "/files" else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    length = request.headers.get("Content-Length", "")
    return request.content_type == "multipart/form-data" and length.isdecimal() and int(length) > most
