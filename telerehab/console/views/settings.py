from django.db.models import Count
from django.http import HttpResponse
from django.utils.translation import gettext as _

from telerehab.clinics.actions import change_clinic
from telerehab.console.desk import ADMINISTRATORS, Desk, form_page
from telerehab.console.forms.clinic import BandForms, ClinicForm, NormsForm, TestForm, kept_rows
from telerehab.console.forms.measures import MeasureForm
from telerehab.measures.actions import define_measure
from telerehab.measures.models import Measure
from telerehab.patients.actions import set_norms
from telerehab.patients.models import Norm


@form_page(ADMINISTRATORS)
def clinic(desk: Desk) -> HttpResponse:
    form = desk.form(ClinicForm, row=desk.clinic)

    def save() -> HttpResponse:
        change_clinic(actor=desk.actor, clinic=desk.clinic, **form.changes)
        return desk.done(_("The settings are saved. Drafts will follow them."), "settings")

    return desk.submit(save, form) or desk.show(
        "clinic/settings",
        form=form,
        tests=desk.all(Norm).values("test").annotate(bands=Count("id")).order_by("test"),
        measures=desk.all(Measure).order_by("name"),
    )


@form_page(ADMINISTRATORS)
def norms(desk: Desk) -> HttpResponse:
    asked = TestForm(data=desk.request.GET)
    test = asked.cleaned_data["test"] if asked.is_valid() else ""
    bands = list(desk.all(Norm).filter(test=test).order_by("age_from", "education_from").values())
    last = max((band["id"] for band in bands), default=0)
    form = desk.form(NormsForm, initial={**bands[0], "last": last} if bands else {"test": test})
    form.fields["test"].disabled = bool(bands)
    rows = desk.form(BandForms, initial=bands)

    def save() -> HttpResponse:
        shared = dict(form.cleaned_data)
        name, after = shared.pop("test"), shared.pop("last")
        set_norms(
            actor=desk.actor,
            clinic=desk.clinic,
            test=name,
            bands=[row | shared for row in kept_rows(rows)],
            after=after,
        )
        return desk.done(_("The norms are saved. Earlier assessments keep their ratings."), "settings")

    return desk.submit(save, form, rows) or desk.show("clinic/norms", form=form, rows=rows)


@form_page(ADMINISTRATORS)
def measures(desk: Desk) -> HttpResponse:
    form = desk.form(MeasureForm)

    def save() -> HttpResponse:
        define_measure(actor=desk.actor, clinic=desk.clinic, **form.cleaned_data)
        return desk.done(_("The measure is saved."), "settings")

    return desk.submit(save, form) or desk.show(
        "form", form=form, title=_("Define a measure"), verb=_("Save")
    )
