from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from telerehab.api import problems
from telerehab.api.health import healthz
from telerehab.console.errors import error_page

urlpatterns = [
    path("api/v1/", include("telerehab.api.urls")),
    path("api/v1/schema", SpectacularJSONAPIView.as_view(), name="schema"),
    path("api/docs", SpectacularSwaggerSplitView.as_view(url_name="schema"), name="docs"),
    path("healthz", healthz),
    path("", include("telerehab.player.urls")),
    path("", include("telerehab.console.urls")),
]


def _failure(status: int) -> Callable[..., HttpResponse]:
    def respond(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
        if isinstance(exception, DisallowedHost):
            return problems.problem(
                400, "The server does not answer to this host name. Add it to TELEREHAB_HOSTS."
            )
        return (
            problems.problem(status, problems.FAILURES[status])
            if request.path.startswith("/api/")
            else error_page(status)
        )

    return respond


handler400, handler403, handler404, handler500 = map(_failure, (400, 403, 404, 500))
