from collections.abc import Callable

from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest, HttpResponse
from django.urls import resolve


class Calls:
    """Takes calls straight to their views. The middleware below is for pages, and would slow uploads."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_page, self.get_answer = get_response, convert_exception_to_response(_answer)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return (self.get_answer if request.path_info.startswith("/api/v1/") else self.get_page)(request)  # type: ignore[return-value]


def _answer(request: HttpRequest) -> HttpResponse:
    request.get_host()  # refuses a name that is not ours
    request.resolver_match = match = resolve(request.path_info)
    response: HttpResponse = match.func(request, **match.kwargs)
    if hasattr(response, "render"):
        response.render()
    response["Content-Length"] = len(response.content)
    return response
