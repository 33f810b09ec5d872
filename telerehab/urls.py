import sys
from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from telerehab.api import errors
from telerehab.api.health import Metrics, healthz
from telerehab.console.errors import error_page

urlpatterns = [
    path("api/v1/", include("telerehab.api.urls")),
    path("api/v1/schema", SpectacularJSONAPIView.as_view(), name="schema"),
    path("api/docs", SpectacularSwaggerSplitView.as_view(url_name="schema"), name="docs"),
    path("healthz", healthz),
    path("metrics", Metrics.as_view()),
    path("", include("telerehab.player.urls")),
    path("", include("telerehab.console.urls")),
]


def _failure(status: int) -> Callable[..., HttpResponse]:
    def respond(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
        if isinstance(exception, DisallowedHost):
            return errors.problem(
                400, "The server does not answer to this host name. Add it to TELEREHAB_HOSTS."
            )
        is_call = request.path.startswith("/api/")
        if isinstance(sys.exception(), OperationalError | InterfaceError):
            response = errors.outage() if is_call else error_page(503)
            response["Retry-After"] = "5"
            return response
        return errors.problem(status, errors.FAILURES[status]) if is_call else error_page(status)

    return respond


handler400, handler403, handler404, handler500 = map(_failure, (400, 403, 404, 500))
