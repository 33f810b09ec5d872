from uuid import UUID

from django.http import HttpResponse
from django.utils.translation import gettext as _

from telerehab.clinics import tokens
from telerehab.clinics.actions import retry_jobs
from telerehab.clinics.models import AuditEntry, Staff
from telerehab.console.desk import EVERYONE, OVERSEERS, Desk, button, form_page, page
from telerehab.console.forms.filters import AuditFilter, PatientFilter
from telerehab.outbox import actions as outbox
from telerehab.outbox.health import backlog
from telerehab.patients.models import Device, Patient


@page()
def devices(desk: Desk) -> HttpResponse:
    form = PatientFilter(desk.request.GET, desk.staff)
    rows = desk.all(Device).filter(form.patients("patient__"), revoked_at=None).select_related("patient")
    return desk.show("clinic/devices", form=form, page=desk.page_of(rows.order_by("-created_at")))


@button()
def revoke_device(desk: Desk, id: UUID) -> HttpResponse:
    tokens.revoke(actor=desk.actor, credential=desk.find(Device, id=id))
    return desk.done(_("The device is unpaired."))


@page(OVERSEERS)
def audit(desk: Desk) -> HttpResponse:
    staff = desk.all(Staff).in_bulk()
    form = AuditFilter(desk.request.GET, staff.values())
    shown = desk.page_of(desk.all(AuditEntry).filter(form.entries()).order_by("-created_at", "-id"))
    named = desk.all(Patient).filter(id__in=[each.patient_id for each in shown.rows])
    desk.seen.extend(named := named if desk.staff.treats else named.none())
    patients = {each.id: each.reference for each in named}
    return desk.show("clinic/audit", form=form, page=shown, staff=staff, patients=patients)


@form_page(EVERYONE)
def jobs(desk: Desk) -> HttpResponse:
    if desk.request.method == "POST":
        retry_jobs(actor=desk.actor, clinic=desk.clinic)
        return desk.done(_("The parked jobs will be tried again."), "jobs")
    owed = outbox.unfinished(desk.clinic.id)
    return desk.show(
        "clinic/jobs", queues=backlog(owed), page=desk.page_of(owed.exclude(error="").order_by("owed_since"))
    )
