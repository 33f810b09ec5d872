from django.core.exceptions import BadRequest
from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _

from telerehab.charts.figures import figures_table
from telerehab.console.desk import ADMINISTRATORS, Desk, button, form_page, page
from telerehab.console.forms.clinic import ModelChoiceForm
from telerehab.console.forms.measures import OutcomeForm
from telerehab.outbox import actions as outbox
from telerehab.outbox.models import Kind
from telerehab.outcomes import actions
from telerehab.outcomes.models import ModelVersion, measures_of
from telerehab.outcomes.standing import Standing, standings_of

VERSIONS_SHOWN = 20


@page()
def cards(desk: Desk) -> HttpResponse:
    waiting = outbox.is_awaited(Kind.RETRAIN, desk.clinic.id)
    return desk.show("clinic/outcomes", waiting=waiting, standings=standings_of(desk.clinic.id).values())


@page()
def card(desk: Desk, code: str) -> HttpResponse:
    standing = _standing(desk, code)
    shown = standing.served or standing.latest
    versions = ModelVersion.brief(desk.clinic.id).filter(outcome=code)[:VERSIONS_SHOWN]
    return desk.show(
        "clinic/outcome",
        standing=standing,
        shown=shown,
        figures=shown and shown.metrics and figures_table(shown.metrics),
        versions=[(each, each.can_serve(standing.outcome)) for each in versions],
        form=ModelChoiceForm(initial={"method": standing.choice.method}),
    )


@button(ADMINISTRATORS)
def choose(desk: Desk, code: str) -> HttpResponse:
    outcome, form = _standing(desk, code).outcome, desk.form(ModelChoiceForm)
    if "remove" in desk.request.POST:
        actions.remove_outcome(actor=desk.actor, clinic=desk.clinic, code=code)
        return desk.done(_("The outcome is removed."), "outcomes")
    if not form.is_valid():
        raise BadRequest
    chosen = {name: value for name, value in form.cleaned_data.items() if name in desk.request.POST}
    actions.choose(actor=desk.actor, clinic=desk.clinic, outcome=outcome, **chosen)
    return desk.done(_("The choice is saved."))


@form_page(ADMINISTRATORS)
def declare(desk: Desk) -> HttpResponse:
    form = desk.form(OutcomeForm, measures=measures_of(desk.clinic.id))

    def save() -> HttpResponse:
        actions.declare_outcome(actor=desk.actor, clinic=desk.clinic, **form.declaration)
        return desk.done(_("The outcome is declared, and is being trained."), "outcomes")

    return desk.submit(save, form) or desk.show(
        "form", form=form, title=_("Declare an outcome"), verb=_("Declare")
    )


@button()
def retrain(desk: Desk) -> HttpResponse:
    actions.retrain_now(actor=desk.actor, clinic=desk.clinic)
    return desk.done(_("Outcomes whose data have changed are being trained."))


def _standing(desk: Desk, code: str) -> Standing:
    if standing := standings_of(desk.clinic.id).get(code):
        return standing
    raise Http404
