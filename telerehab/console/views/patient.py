from uuid import UUID

from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from telerehab.console.desk import Desk, button, page
from telerehab.console.forms.patients import NoteForm
from telerehab.console.telling import progress
from telerehab.console.telling.predictions import predictions_of
from telerehab.patients import actions
from telerehab.patients.models import Patient
from telerehab.therapy.adherence import dose_of
from telerehab.therapy.history import CURVE_RUNS, abilities_of, executions_of

NOTES_SHOWN = 5


@page()
def overview(desk: Desk, id: UUID) -> HttpResponse:
    patient = desk.find(Patient, id=id)
    pre, treatment = patient.latest_pre(), patient.latest_treatment
    history = executions_of(pre) if pre else []
    curves = abilities_of(pre, history, CURVE_RUNS).curves() if pre and history else {}
    return desk.show(
        "patient/overview",
        patient=patient,
        pre=pre,
        concerns=patient.concerns.filter(since__lte=timezone.now(), acknowledged=False).order_by("kind"),
        dose=treatment and dose_of(treatment),
        profile=pre and progress.profile_of(pre),
        scores=progress.scores_plot(history),
        percent_scale=(0, 100),
        curves=progress.curves_of(curves, history),
        predictions=predictions_of(patient),
        notes=patient.notes.select_related("author").order_by("-created_at")[:NOTES_SHOWN],
        form=NoteForm(),
    )


@button()
def add_note(desk: Desk, id: UUID) -> HttpResponse:
    patient, form = desk.find(Patient, id=id), desk.form(NoteForm)

    def save() -> HttpResponse:
        actions.add_note(actor=desk.actor, patient=patient, author=desk.staff, **form.cleaned_data)
        return desk.done(_("The note is saved."), "patient", patient.id)

    return desk.submit(save, form) or desk.show(
        "patient/form", patient=patient, form=form, title=_("Note"), verb=_("Save note")
    )
