from django.db.models import Count, Max, OuterRef, Subquery
from django.http import HttpResponse

from telerehab.console.desk import Desk, page
from telerehab.console.forms.filters import CaseloadFilter
from telerehab.patients.models import Patient
from telerehab.therapy.models import Result, Treatment


@page()
def caseload(desk: Desk) -> HttpResponse:
    form = CaseloadFilter(desk.request.GET, desk.staff)
    latest = Treatment.unscoped.filter(patient=OuterRef("pk")).order_by("-created_at")
    patients = desk.all(Patient).alias(state=Subquery(latest.values("state")[:1]))
    shown = desk.page_of(
        patients.filter(form.patients(), form.in_state()).select_related("therapist").order_by("-created_at")
    )
    treatments = {
        each.patient_id: each
        for each in desk.all(Treatment).filter(patient__in=shown.rows).order_by("created_at")
    }
    played = Result.unscoped.filter(patient__in=shown.rows).values("item__session__treatment")
    progress = {
        row["item__session__treatment"]: row
        for row in played.annotate(sessions=Count("item__session", distinct=True), last=Max("played_at"))
    }
    rows = [
        (each, treatment := treatments.get(each.id), treatment and progress.get(treatment.id))
        for each in shown.rows
    ]
    return desk.show("caseload", form=form, page=shown, rows=rows)
