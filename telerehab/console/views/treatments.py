from uuid import UUID

from django.forms import SlugField
from django.http import HttpResponse
from django.utils.translation import gettext as _

from telerehab.catalog.models import Task, task_names
from telerehab.console.desk import Desk, button, form_page, page
from telerehab.console.forms.base import Form
from telerehab.console.forms.patients import TreatmentForm
from telerehab.console.forms.plans import TaskChoiceForm
from telerehab.patients.models import Patient
from telerehab.therapy.actions import plans, treatments
from telerehab.therapy.choosing import unsuitable_for
from telerehab.therapy.models import Treatment
from telerehab.therapy.progress import is_up_to_date


@page()
def plan(desk: Desk, id: UUID) -> HttpResponse:
    patient, names = desk.find(Patient, id=id), task_names(desk.clinic.id)
    treatment = patient.latest_treatment
    return desk.show(
        "patient/plan",
        patient=patient,
        waiting=not is_up_to_date(patient.id),
        blocks=treatment.current_blocks().reverse() if treatment else [],
        earlier=patient.treatments.order_by("-created_at")[1:],
        excluded={slug: names[slug] for slug in patient.exclusions.values_list("task__slug", flat=True)},
        unsuitable=sorted(names[slug] for slug in unsuitable_for(patient)),
        form=TaskChoiceForm(patient=patient),
    )


@form_page()
def start(desk: Desk, id: UUID) -> HttpResponse:
    patient = desk.find(Patient, id=id)
    form = desk.form(TreatmentForm, initial={"starts_on": patient.today()})

    def save() -> HttpResponse:
        treatments.start_treatment(actor=desk.actor, patient=patient, **form.cleaned_data)
        return desk.done(_("The treatment has started."), "plan", id)

    if (pre := patient.latest_pre()) is None:
        return desk.done(_("Record a PRE assessment first: the plan starts from it."), "assess", id)
    advice = (
        _("The plan starts from the PRE assessment of %s. Record a new one first if much has changed.")
        % pre.taken_on
    )
    return desk.submit(save, form) or desk.show(
        "patient/form",
        patient=patient,
        form=form,
        title=_("Start a treatment"),
        advice=advice,
        verb=_("Start"),
    )


@form_page()
def edit(desk: Desk, id: UUID) -> HttpResponse:
    treatment = desk.find(Treatment, id=id)
    form = desk.form(TreatmentForm, row=treatment)

    def save() -> HttpResponse:
        treatments.change_treatment(actor=desk.actor, treatment=treatment, **form.changes)
        return desk.done(_("The schedule is saved."), "plan", treatment.patient_id)

    advice = _("Sessions that have begun stay as they were.")
    return desk.submit(save, form) or desk.show(
        "patient/form",
        patient=treatment.patient,
        form=form,
        title=_("Schedule"),
        advice=advice,
        verb=_("Save"),
    )


@button()
def move(desk: Desk, id: UUID) -> HttpResponse:
    treatment = desk.find(Treatment, id=id)
    if "resume" in desk.request.POST:
        treatments.resume(actor=desk.actor, treatment=treatment)
        return desk.done(_("The treatment is running again."))
    treatments.pause(actor=desk.actor, treatment=treatment)
    return desk.done(_("The treatment is paused. The patient's app offers no session until you resume it."))


@form_page()
def discharge(desk: Desk, id: UUID) -> HttpResponse:
    treatment, form = desk.find(Treatment, id=id), desk.form(Form)

    def save() -> HttpResponse:
        treatments.discharge(actor=desk.actor, treatment=treatment)
        return desk.done(_("The patient is discharged."), "patient", treatment.patient_id)

    advice = _("This ends the treatment for good. Results played offline will still arrive.")
    return desk.submit(save, form) or desk.show(
        "patient/form",
        patient=treatment.patient,
        form=form,
        title=_("Discharge"),
        advice=advice,
        verb=_("Discharge"),
    )


@button()
def exclusions(desk: Desk, id: UUID) -> HttpResponse:
    patient, sent = desk.find(Patient, id=id), desk.request.POST
    task = desk.find(Task, slug=SlugField().clean(sent.get("allow") or sent.get("task")))
    if "allow" in sent:
        plans.allow_task(actor=desk.actor, patient=patient, task=task)
        return desk.done(_("The task is allowed again."))
    plans.exclude_task(actor=desk.actor, patient=patient, task=task)
    return desk.done(_("The task is out of the plan, and will stay out."))
