"""Error pages. They are drawn without the database, which may be what has failed."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

PAGES = {
    400: (_("That could not be read"), _("Go back and try again. If it happens again, tell your IT team.")),
    403: (_("Your role cannot open this"), _("Ask an administrator of your clinic if you need it.")),
    404: (
        _("There is no such page"),
        _("It may have been removed. Search for the patient from the worklist."),
    ),
    413: (
        _("That file is too large"),
        _("The limit is 200 MB. Split it, or ask your IT team to import it by command."),
    ),
    500: (_("Something went wrong"), _("Go back and try again. If it happens again, tell your IT team.")),
    503: (_("The database is unavailable"), _("Wait a moment, then reload this page.")),
}
STALE_FORM = _("This form has expired"), _("Nothing was changed. Go back, reload the page and try again.")


def error_page(status: int, words: tuple[object, object] | None = None) -> HttpResponse:
    title, advice = words or PAGES[status]
    return HttpResponse(
        render_to_string("console/error.html", {"title": title, "advice": advice}), status=status
    )


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_page(403, STALE_FORM)
