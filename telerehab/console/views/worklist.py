from uuid import UUID

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from telerehab.console.desk import EVERYONE, Desk, button, page
from telerehab.console.forms.filters import WorklistFilter
from telerehab.console.forms.plans import reviewed
from telerehab.patients.models import Patient
from telerehab.therapy.actions import concerns
from telerehab.therapy.actions.plans import approve_block
from telerehab.therapy.models import Block, Concern


@page(EVERYONE)
def worklist(desk: Desk) -> HttpResponse:
    if not desk.staff.treats:
        return redirect("jobs")
    if desk.request.session.get("worklist", "") != (query := desk.request.GET.urlencode()):
        desk.request.session["worklist"] = query  # to come back to, after a review
    form, now = WorklistFilter(desk.request.GET, desk.staff), timezone.now()
    rows = desk.all(Concern).filter(form.patients("patient__"), since__lte=now)
    aside = Q(acknowledged=True) | Q(snoozed_until__gt=now)
    rows = (
        rows.filter(aside)
        if form.cleaned_data.get("aside")
        else rows.filter(acknowledged=False).exclude(snoozed_until__gt=now)
    )
    if kind := form.cleaned_data.get("kind"):
        rows = rows.filter(kind=kind)
    shown = desk.page_of(rows.select_related("patient").order_by("kind", "since"))
    return desk.show(
        "worklist",
        form=form,
        page=shown,
        any_to_approve=any(each.is_approval for each in shown.rows),
        has_patients=desk.all(Patient).exists(),
    )


@button()
def approve(desk: Desk) -> HttpResponse:
    chosen = dict(map(reviewed, desk.request.POST.getlist("block")))
    if not chosen:
        raise ValidationError(_("Tick the blocks to approve first."))
    approved = 0
    for block in desk.all(Block).filter(id__in=chosen).select_related("treatment__patient"):
        try:
            approve_block(actor=desk.actor, block=block, revision=chosen[block.id])
            approved += 1
        except ValidationError as error:
            messages.error(desk.request, f"{block.treatment.patient.reference}: {' '.join(error.messages)}")
    if not approved:
        return desk.back()
    return desk.done(ngettext("%d block is approved.", "%d blocks are approved.", approved) % approved)


@button()
def set_aside(desk: Desk, id: UUID) -> HttpResponse:
    concern = desk.find(Concern, id=id)
    match desk.request.POST.get("do"):
        case "acknowledge":
            concerns.acknowledge(actor=desk.actor, concern=concern)
            return desk.done(_("Acknowledged. You can find it under “Set aside”."))
        case "snooze":
            concerns.snooze(actor=desk.actor, concern=concern)
            return desk.done(_("Snoozed for %d days.") % concerns.SNOOZE.days)
        case "restore":
            concerns.restore(actor=desk.actor, concern=concern)
            return desk.done(_("It is back on the worklist."))
    raise BadRequest
