from django.db.models import Count, Max, OuterRef, Subquery
from django.http import HttpResponse

from telerehab.console.desk import Desk, page
from telerehab.console.forms.filters import CaseloadFilter
from telerehab.patients.models import Patient
from telerehab.therapy.models import Result, Session, Treatment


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
    played = Result.unscoped.filter(item__session=OuterRef("pk")).values("id")[:1]
    sessions = Session.unscoped.filter(treatment__in=treatments.values())
    begun = dict(sessions.values_list("treatment").annotate(begun=Count(Subquery(played))))
    own = Result.unscoped.filter(patient__in=shown.rows, item__isnull=False)
    last = dict(own.values_list("patient").annotate(Max("played_at")))
    rows = [
        (each, treatment := treatments.get(each.id), treatment and begun.get(treatment.id), last.get(each.id))
        for each in shown.rows
    ]
    return desk.show("caseload", form=form, page=shown, rows=rows)
