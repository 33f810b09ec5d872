from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from planner.profiles import SUBFUNCTIONS
from telerehab.catalog import actions
from telerehab.catalog.models import Task, TaskVersion, definition
from telerehab.console.desk import ADMINISTRATORS, Desk, button, form_page, page
from telerehab.console.forms.clinic import ParameterForms, TaskForm, kept_rows
from telerehab.console.forms.plans import SettingForm
from telerehab.console.telling.items import trial_address
from telerehab.therapy.models import Calibration


@page()
def tasks(desk: Desk) -> HttpResponse:
    calibration = Calibration.in_force(desk.clinic.id)
    versions = sorted(
        TaskVersion.latest_of(desk.clinic.id),
        key=lambda each: (each.task.retired, SUBFUNCTIONS.index(each.subfunction), each.name),
    )
    return desk.show(
        "clinic/tasks", rows=[(each, calibration.summary_of(definition(each.id))) for each in versions]
    )


@page()
def task(desk: Desk, slug: str) -> HttpResponse:
    version = _latest(desk, slug)
    learned = Calibration.in_force(desk.clinic.id).summary_of(definition(version.id))
    costs = [
        (each["name"], list(zip(each["values"], each["weights"], learned.costs[each["name"]], strict=True)))
        for each in version.parameters
    ]
    return desk.show(
        "clinic/task",
        version=version,
        learned=learned,
        costs=costs,
        form=SettingForm(task=definition(version.id)),
    )


@page()
def try_out(desk: Desk, slug: str) -> HttpResponse:
    form = SettingForm(data=desk.request.GET, task=definition(_latest(desk, slug).id))
    return redirect(trial_address(slug, form.parameters)) if form.is_valid() else redirect("task", slug)


@form_page(ADMINISTRATORS)
def edit(desk: Desk, slug: str | None = None) -> HttpResponse:
    old = _latest(desk, slug) if slug else None
    declared = old and {
        name: getattr(old, name) for name in ("name", "subfunction", "minutes", "unsuitable_for")
    }
    form = desk.form(
        TaskForm,
        initial={"slug": slug, "after_version": old.number, **declared, **old.suitability}
        if old and declared
        else {},
    )
    form.fields["slug"].disabled = bool(old)
    rows = desk.form(ParameterForms, initial=old.parameters if old else [])

    def save() -> HttpResponse:
        declaration = form.declaration
        parameters = [{key: value for key, value in row.items() if value} for row in kept_rows(rows)]
        version = actions.publish_task(
            actor=desk.actor, clinic=desk.clinic, parameters=parameters, **declaration
        )
        return desk.done(
            _("Version %d is in use for new plans.") % version.number, "task", declaration["slug"]
        )

    return desk.submit(save, form, rows) or desk.show("clinic/edit_task", form=form, rows=rows, version=old)


@button(ADMINISTRATORS)
def retire(desk: Desk, slug: str) -> HttpResponse:
    actions.retire_task(actor=desk.actor, task=desk.find(Task, slug=slug))
    return desk.done(_("The task is left out of new plans. To bring it back, edit and save it."))


def _latest(desk: Desk, slug: str) -> TaskVersion:
    return get_object_or_404(TaskVersion.latest_of(desk.clinic.id), task__slug=slug)
