"""What is on record for one patient."""

from uuid import UUID

from django.http import HttpResponse
from django.utils.translation import gettext as _

from telerehab.catalog.models import task_names
from telerehab.clinics.audit import READ
from telerehab.clinics.models import AuditEntry, Staff
from telerehab.console.desk import ADMINISTRATORS, Desk, form_page, page
from telerehab.console.forms.patients import ErasureForm, VoidForm
from telerehab.patients.models import Patient
from telerehab.privacy.actions import erase_patient
from telerehab.therapy.actions.results import void_result
from telerehab.therapy.models import Result


@page()
def results(desk: Desk, id: UUID) -> HttpResponse:
    patient = desk.find(Patient, id=id)
    rows = patient.results.select_related("void").order_by("-played_at", "-id")
    return desk.show(
        "patient/results", patient=patient, page=desk.page_of(rows), names=task_names(desk.clinic.id)
    )


@form_page()
def void(desk: Desk, id: UUID, uid: UUID) -> HttpResponse:
    result, form = desk.find(Result, patient=id, uid=uid), desk.form(VoidForm)

    def save() -> HttpResponse:
        void_result(actor=desk.actor, result=result, **form.cleaned_data)
        return desk.done(_("The result no longer counts."), "results", id)

    return desk.submit(save, form) or desk.show(
        "patient/form",
        patient=result.patient,
        form=form,
        title=_("Void this result of %s") % task_names(desk.clinic.id)[result.task.slug],
        advice=_("It stays on record, but no plan or model will use it. This cannot be undone."),
        verb=_("Void the result"),
    )


@page()
def history(desk: Desk, id: UUID) -> HttpResponse:
    patient = desk.find(Patient, id=id)
    events = desk.all(AuditEntry).filter(patient_id=id, actor_kind__in=["staff", "command"])
    events = events.exclude(action=READ).order_by("-id")
    return desk.show(
        "patient/history",
        patient=patient,
        assessments=patient.assessments.reverse(),
        notes=patient.notes.select_related("author").order_by("-created_at"),
        page=desk.page_of(events),
        staff=desk.all(Staff).in_bulk(),
    )


@form_page(ADMINISTRATORS)
def erase(desk: Desk, id: UUID) -> HttpResponse:
    patient, form = desk.find(Patient, id=id), desk.form(ErasureForm)

    def save() -> HttpResponse:
        erase_patient(actor=desk.actor, patient=patient, **form.cleaned_data)
        desk.request.session.pop("worklist", None)  # or this request would save the search again
        return desk.done(
            _("The patient is erased. When no jobs wait, no model holds a trace of them either."),
            "caseload",
        )

    return desk.submit(save, form) or desk.show("patient/erase", patient=patient, form=form)
