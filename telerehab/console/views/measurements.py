from uuid import UUID

from django.http import HttpResponse
from django.utils.translation import gettext as _

from predictors.report import Plot, Series
from telerehab.console.desk import Desk, button, form_page
from telerehab.console.forms.measures import MeasurementForm, StepsForm
from telerehab.measures import actions
from telerehab.measures.models import ADMISSION, DISCHARGE, Measure, Measurement
from telerehab.patients.models import Patient

DAYS_SHOWN = 120


@form_page()
def measurements(desk: Desk, id: UUID) -> HttpResponse:
    patient, measures = desk.find(Patient, id=id), Measure.registry(desk.clinic.id)
    rows = list(patient.measurements.order_by("created_at", "measure"))
    # Values come several to a visit, so the next starts from the last.
    like_last = {"phase": rows[-1].phase, "taken_on": rows[-1].taken_on} if rows else {}
    form = desk.form(MeasurementForm, measures=measures, initial=like_last)

    def save() -> HttpResponse:
        actions.record_measurements(actor=desk.actor, patient=patient, entries=[form.cleaned_data])
        return desk.done(_("The measurement is recorded."), "measurements", id)

    days = patient.step_days.filter(worn=True).order_by("-date").values_list("date", "steps")[:DAYS_SHOWN]
    points = [[day.toordinal(), count] for day, count in days][::-1]
    return desk.submit(save, form) or desk.show(
        "patient/measurements",
        patient=patient,
        form=form,
        rows=[
            (row, measures[row.measure]) for row in sorted(rows, key=lambda row: measures[row.measure].name)
        ],
        phases=dict.fromkeys([ADMISSION, DISCHARGE, *(row.phase for row in rows)]),
        steps=points
        and Plot(_("Date"), _("Steps"), [Series(_("Days on which the counter was worn"), points)]),
    )


@form_page()
def steps(desk: Desk, id: UUID) -> HttpResponse:
    patient, form = desk.find(Patient, id=id), desk.form(StepsForm)

    def save() -> HttpResponse:
        actions.record_steps(actor=desk.actor, patient=patient, entries=[form.cleaned_data])
        return desk.done(_("The steps are recorded."), "measurements", id)

    return desk.submit(save, form) or desk.show(
        "patient/form", patient=patient, form=form, title=_("A day's steps"), verb=_("Record")
    )


@button()
def remove(desk: Desk, id: UUID) -> HttpResponse:
    actions.remove_measurement(actor=desk.actor, measurement=desk.find(Measurement, id=id))
    return desk.done(_("The measurement is removed."))
