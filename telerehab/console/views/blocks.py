from typing import Any
from uuid import UUID

from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from planner.profiles import Profile
from telerehab.catalog.models import task_names
from telerehab.console.desk import Desk, button, form_page, page
from telerehab.console.forms.plans import ItemChangeForm, SettingForm, TaskChoiceForm, reviewed
from telerehab.console.telling.items import trial_address, why_this_level, why_this_task
from telerehab.therapy.actions import items, plans
from telerehab.therapy.models import Block, Item, Session, Treatment
from telerehab.therapy.progress import is_up_to_date, progress_of, with_items


@page()
def review(desk: Desk, id: UUID) -> HttpResponse:
    waiting = not is_up_to_date(desk.find(Block, id=id).patient_id)
    # Read after that and before its items, so that an approval never covers tasks that were not shown.
    block = desk.find(Block, id=id)
    treatment, names = block.treatment, task_names(desk.clinic.id)
    profile = _profile(treatment)
    sessions = with_items([each for each in progress_of(treatment) if each.session.block_id == id])
    return desk.show(
        "block",
        patient=treatment.patient,
        treatment=treatment,
        plan=block,
        waiting=waiting,
        to_approve=any(not each.session.approved for each in sessions),
        has_empty=any(not each.items and not each.finished for each in sessions),
        sessions=[
            (
                each,
                sum(item.task.minutes for item in each.items),
                [_told(item, names, profile) for item in each.items],
            )
            for each in sessions
        ],
    )


@button()
def approve(desk: Desk, id: UUID) -> HttpResponse:
    block = desk.find(Block, id=id)
    plans.approve_block(
        actor=desk.actor, block=block, revision=reviewed(desk.request.POST.get("block", ""))[1]
    )
    return desk.done(
        _("Block %d is approved.") % block.number,
        f"{reverse('worklist')}?{desk.request.session.get('worklist', '')}",
    )


@button()
def regenerate(desk: Desk, id: UUID) -> HttpResponse:
    plans.regenerate_block(actor=desk.actor, block=desk.find(Block, id=id))
    return desk.done(
        _("Other tasks are drawn. Pinned and added ones stay. Approve the block to release it."), "block", id
    )


@form_page()
def add(desk: Desk, id: UUID) -> HttpResponse:
    session = desk.find(Session, id=id)
    form = desk.form(TaskChoiceForm, patient=session.treatment.patient)

    def save() -> HttpResponse:
        items.add_item(actor=desk.actor, session=session, task=form.cleaned_data["task"])
        return _back_to(desk, session, _("The task is added."))

    title = _("Add a task to session %d") % session.number
    return desk.submit(save, form) or desk.show(
        "patient/form", patient=session.treatment.patient, form=form, title=title, verb=_("Add")
    )


@button()
def copy(desk: Desk, id: UUID) -> HttpResponse:
    session = desk.find(Session, id=id)
    items.copy_session(actor=desk.actor, session=session)
    return _back_to(desk, session, _("The empty sessions now have the same tasks."))


@form_page()
def edit(desk: Desk, id: UUID) -> HttpResponse:
    item = desk.find(Item, id=id)
    treatment, swaps = item.session.treatment, "task" in desk.request.POST
    swap = TaskChoiceForm(
        data=desk.request.POST if swaps else None, patient=treatment.patient, initial={"task": item.task.slug}
    )
    sets = desk.request.method == "POST" and not swaps
    setting = SettingForm(
        data=desk.request.POST if sets else None, task=item.task, configuration=item.configuration
    )

    def save() -> HttpResponse:
        change = swap.cleaned_data if swaps else {"parameters": setting.parameters}
        items.edit_item(actor=desk.actor, item=item, **change)
        return _back_to(
            desk, item.session, _("The task is swapped.") if swaps else _("The setting is pinned.")
        )

    return desk.submit(save, swap if swaps else setting) or desk.show(
        "item",
        patient=treatment.patient,
        told=_told(item, task_names(desk.clinic.id), _profile(treatment)),
        trial=trial_address(item.task.slug, item.parameters),
        swap=swap,
        setting=setting,
    )


@button()
def change(desk: Desk, id: UUID) -> HttpResponse:
    item, form = desk.find(Item, id=id), desk.form(ItemChangeForm)
    if not form.is_valid():
        raise BadRequest
    asked = form.cleaned_data
    if asked["exclude"]:
        plans.exclude_task(
            actor=desk.actor, patient=item.session.treatment.patient, task=item.task_version.task
        )
        return _back_to(desk, item.session, _("The task is out of the plan, and will stay out."))
    if asked["remove"]:
        items.remove_item(actor=desk.actor, item=item)
        return _back_to(desk, item.session, _("The task is removed."))
    items.edit_item(actor=desk.actor, item=item, position=asked["position"], pinned=asked["pinned"])
    return _back_to(desk, item.session, _("The change is saved."))


def _profile(treatment: Treatment) -> Profile:
    pre = treatment.patient.latest_pre()
    assert pre, "a treatment starts from a PRE assessment"
    return pre.profile


def _told(item: Item, names: dict[str, str], profile: Profile) -> dict[str, Any]:
    return {
        "item": item,
        "name": names[item.task.slug],
        "level": round(100 * item.task.height_of(item.configuration)),
        "why_task": why_this_task(item, profile),
        "why_level": why_this_level(item),
    }


def _back_to(desk: Desk, session: Session, message: str) -> HttpResponse:
    return desk.done(message, f"{reverse('block', args=[session.block_id])}#session-{session.number}")
