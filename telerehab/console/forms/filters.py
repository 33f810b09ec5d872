"""Narrowing the worklist and the caseload. A value that makes no sense narrows nothing."""

from collections.abc import Iterable
from datetime import datetime, time
from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q
from django.http import QueryDict
from django.utils.timezone import get_current_timezone, localdate
from django.utils.translation import gettext_lazy as _

from telerehab.clinics.models import Staff
from telerehab.console.forms.base import DateInput, Form
from telerehab.console.forms.patients import therapists_of
from telerehab.patients.models import EARLIEST_DATE, searchable
from telerehab.therapy.models import Concern, Treatment


class PatientFilter(Form):
    q = forms.CharField(
        label=_("Name or reference"), required=False, max_length=200, widget=forms.SearchInput
    )
    therapist = forms.ChoiceField(label=_("Therapist"), required=False)

    def __init__(self, query: QueryDict, staff: Staff) -> None:
        super().__init__(data=query)
        self.staff, self.therapists = staff, list(therapists_of(staff.clinic_id))
        # Patients whose therapist has left, or who have none, are everyone's, or nobody would see them.
        own: list[tuple[Any, Any]] = [("", _("Mine and unassigned")), ("all", _("Everyone"))]
        self.offer("therapist", own + [(each.id, each) for each in self.therapists])
        self.is_valid()

    def patients(self, path: str = "") -> Q:
        wanted, therapist = Q(), self.cleaned_data.get("therapist")
        for word in searchable(self.cleaned_data.get("q", "")).split():
            wanted &= Q(**{f"{path}search_key__contains": word})
        if not therapist:
            wanted &= ~Q(**{f"{path}therapist__in": [each for each in self.therapists if each != self.staff]})
        elif therapist != "all":
            wanted &= Q(**{f"{path}therapist": therapist})
        return wanted


class WorklistFilter(PatientFilter):
    kind = forms.TypedChoiceField(
        label=_("Need"), required=False, coerce=int, choices=[("", _("Any")), *Concern.Kind.choices]
    )
    aside = forms.ChoiceField(
        label=_("Show"), required=False, choices=[("", _("To do")), ("yes", _("Set aside"))]
    )


class CaseloadFilter(PatientFilter):
    state = forms.ChoiceField(
        label=_("State"),
        required=False,
        choices=[
            ("", _("In treatment")),
            *Treatment.State.choices,
            ("none", _("No treatment")),
            ("any", _("Any")),
        ],
    )

    def in_state(self) -> Q:
        own = Treatment.unscoped.filter(patient=OuterRef("pk"))
        match self.cleaned_data.get("state") or "":
            case "":
                return Q(Exists(own.filter(state__in=Treatment.OPEN)))
            case "none":
                return Q(~Exists(own))
            case "any":
                return Q()
            case state:
                return Q(state=state)


class AuditFilter(Form):
    who = forms.ChoiceField(label=_("Who"), required=False)
    patient = forms.UUIDField(required=False, widget=forms.HiddenInput)
    until = forms.DateField(label=_("On or before"), required=False, widget=DateInput)

    def __init__(self, query: QueryDict, staff: Iterable[Staff]) -> None:
        super().__init__(data=query)
        kinds: list[tuple[Any, Any]] = [("", _("Anyone")), ("staff", _("Any member of staff"))]
        self.offer("who", kinds + [(each.id, each) for each in staff])
        self.is_valid()

    def entries(self) -> Q:
        who, until = self.cleaned_data.get("who"), self.cleaned_data.get("until")
        by = Q(actor_kind=who) if who == "staff" else Q(actor_id=who) if who else Q()
        until = until and min(max(until, EARLIEST_DATE), localdate())
        if patient := self.cleaned_data.get("patient"):
            by &= Q(patient_id=patient)
        return (
            by & Q(created_at__lte=datetime.combine(until, time.max, get_current_timezone())) if until else by
        )
