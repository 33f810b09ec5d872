from uuid import UUID

import segno
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from telerehab.console.desk import Desk, form_page
from telerehab.console.forms.patients import AssessmentForm, PatientForm, TreatmentForm
from telerehab.patients import actions
from telerehab.patients.models import Assessment, Patient
from telerehab.patients.pairing import issue_code
from telerehab.therapy.actions.treatments import start_treatment

PROBLEMS_SHOWN = 20


@form_page()
def admit(desk: Desk) -> HttpResponse:
    clinic = desk.clinic
    today = timezone.localdate()
    details = desk.form(
        PatientForm, clinic_id=clinic.id, initial={"therapist": desk.staff, "time_zone": clinic.time_zone}
    )
    assessed = desk.form(
        AssessmentForm, clinic_id=clinic.id, initial={"phase": Assessment.Phase.PRE, "taken_on": today}
    )
    assessed.fields["phase"].disabled = True
    terms = desk.form(TreatmentForm, initial={"starts_on": today})

    def save() -> HttpResponse:
        patient = actions.add_patient(actor=desk.actor, clinic=clinic, **details.cleaned_data)
        treats, assessment = "later" not in desk.request.POST, assessed.assessment
        if treats or assessment["impairment"] or assessment["scores"]:
            actions.record_assessment(actor=desk.actor, patient=patient, **assessment)
        if not treats:
            return desk.done(_("The patient is admitted."), "patient", patient.id)
        start_treatment(actor=desk.actor, patient=patient, **terms.cleaned_data)
        return _with_new_code(desk, patient)

    return desk.submit(save, details, assessed, terms) or desk.show(
        "admit", form=details, assessed=assessed, terms=terms
    )


@form_page()
def edit(desk: Desk, id: UUID) -> HttpResponse:
    patient = desk.find(Patient, id=id)
    form = desk.form(PatientForm, clinic_id=desk.clinic.id, row=patient)

    def save() -> HttpResponse:
        actions.change_patient(actor=desk.actor, patient=patient, **form.changes)
        return desk.done(_("The details are saved."), "patient", patient.id)

    return desk.submit(save, form) or desk.show(
        "patient/form", patient=patient, form=form, title=_("Details"), verb=_("Save")
    )


@form_page()
def assess(desk: Desk, id: UUID) -> HttpResponse:
    return _assess(desk, desk.find(Patient, id=id))


@form_page()
def correct(desk: Desk, id: UUID) -> HttpResponse:
    row = desk.find(Assessment, id=id)
    if "remove" not in desk.request.POST:
        return _assess(desk, row.patient, row)
    actions.remove_assessment(actor=desk.actor, assessment=row)
    return desk.done(_("The assessment is removed."), "history", row.patient_id)


def _assess(desk: Desk, patient: Patient, row: Assessment | None = None) -> HttpResponse:
    latest = patient.latest_treatment
    awaits_post = latest and not latest.assessments()[1]
    phase = desk.request.GET.get("phase") or (Assessment.Phase.POST if awaits_post else Assessment.Phase.PRE)
    form = desk.form(
        AssessmentForm,
        clinic_id=desk.clinic.id,
        row=row,
        initial={"phase": phase, "taken_on": patient.today()},
    )

    def save() -> HttpResponse:
        assessment = actions.record_assessment(actor=desk.actor, patient=patient, **form.assessment)
        treatment = patient.latest_treatment
        to = (
            ("report", treatment.id)
            if treatment and assessment.phase == Assessment.Phase.POST
            else ("patient", patient.id)
        )
        return desk.done(_("The assessment is recorded."), *to)

    return desk.submit(save, form) or desk.show("patient/assess", patient=patient, form=form)


@form_page()
def pairing(desk: Desk, id: UUID) -> HttpResponse:
    patient = desk.find(Patient, id=id)
    if desk.request.method == "POST":
        return _with_new_code(desk, patient)
    code, app = desk.request.session.pop(f"code {patient.id}", None), desk.origin + reverse("play")
    return desk.show(
        "patient/pairing",
        patient=patient,
        code=code,
        app=app,
        qr=code and segno.make_qr(f"{app}#{code}").svg_data_uri(scale=5, light="white"),
        unused=patient.pairings.filter(device=None, expires_at__gt=timezone.now()).first(),
        problems=patient.problems.order_by("-created_at")[:PROBLEMS_SHOWN],
        devices=patient.devices.order_by("-created_at"),
    )


def _with_new_code(desk: Desk, patient: Patient) -> HttpResponse:
    desk.request.session[f"code {patient.id}"] = issue_code(actor=desk.actor, patient=patient)[1]
    return redirect("pairing", patient.id)
