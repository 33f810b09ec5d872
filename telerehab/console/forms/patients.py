from typing import Any
from uuid import UUID

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from planner.profiles import FUNCTIONS
from telerehab.clinics.models import Staff
from telerehab.clinics.words import FUNCTION_NAMES, RATING_NAMES, SUBFUNCTION_NAMES
from telerehab.console.forms.base import (
    ChangeForm,
    Form,
    NumberField,
    field_of,
    limits_field,
    time_zone_field,
)
from telerehab.patients.models import Assessment, Norm, Note, Patient
from telerehab.therapy.models import Treatment, Void


def therapists_of(clinic_id: UUID) -> QuerySet[Staff]:
    return Staff.of(clinic_id).filter(role__in=Staff.TREATING, is_active=True).order_by("name", "email")


class PatientForm(ChangeForm):
    reference = field_of(Patient, "reference", _("Reference"), help_text=_("Such as the record number."))
    name = field_of(Patient, "name", _("Name"))
    diagnosis = field_of(Patient, "diagnosis", _("Diagnosis"))
    birth_date = field_of(Patient, "birth_date", _("Birth date"))
    age = field_of(Patient, "age", _("Or age"))
    sex = field_of(Patient, "sex", _("Sex"))
    education_years = field_of(Patient, "education_years", _("Years of education"))
    therapist: forms.Field = forms.ModelChoiceField(
        None, label=_("Therapist"), required=False, empty_label=_("Nobody yet")
    )
    time_zone = time_zone_field(_("Time zone"))
    limits = limits_field(_("Limits"), _("Tasks that these make unsuitable are left out of the plan."))
    consents_to_learning = field_of(
        Patient,
        "consents_to_learning",
        _("The patient consents to the clinic learning from their data"),
        help_text=_("Their own results steer their own plan either way."),
    )

    def __init__(self, *, clinic_id: UUID, **options: Any) -> None:
        super().__init__(**options)
        self.fields["therapist"].queryset = therapists_of(clinic_id)  # type: ignore[attr-defined]


class AssessmentForm(Form):
    phase = forms.ChoiceField(label=_("Phase"), choices=Assessment.Phase)
    taken_on = field_of(Assessment, "taken_on", _("Assessed on"))

    def __init__(self, *, clinic_id: UUID, row: Assessment | None = None, **options: Any) -> None:
        super().__init__(**options)
        ratings = [
            ("", _("Untested")),
            *((place, f"{place} {name}") for place, name in enumerate(RATING_NAMES)),
        ]
        for code, name in SUBFUNCTION_NAMES.items():
            self.fields[code] = forms.TypedChoiceField(
                label=name,
                choices=ratings,
                coerce=int,
                empty_value=None,
                required=False,
                initial="",
                widget=forms.RadioSelect,
            )
        tests = Norm.of(clinic_id).order_by("test").values_list("test", flat=True).distinct()
        self.tests = {f"score_{test.encode().hex()}": test for test in tests}
        for key, test in self.tests.items():
            self.fields[key] = NumberField(label=test, required=False, min_value=-1e9, max_value=1e9)

        if row:
            scores = {key: row.scores.get(test) for key, test in self.tests.items()}
            direct = {name: row.impairment[name] for name in row.rated}
            self.initial = {"phase": row.phase, "taken_on": row.taken_on, **direct, **scores}

    def ratings(self) -> list[tuple[object, list[forms.BoundField]]]:
        return [
            (FUNCTION_NAMES[function], [self[name] for name in names])
            for function, names in FUNCTIONS.items()
        ]

    def scores(self) -> list[forms.BoundField]:
        return [self[key] for key in self.tests]

    @property
    def assessment(self) -> dict[str, Any]:
        given = {name: value for name, value in self.cleaned_data.items() if value is not None}
        return {
            "phase": given["phase"],
            "taken_on": given["taken_on"],
            "impairment": {name: given[name] for name in SUBFUNCTION_NAMES if name in given},
            "scores": {test: given[key] for key, test in self.tests.items() if key in given},
        }


class TreatmentForm(ChangeForm):
    starts_on = field_of(Treatment, "starts_on", _("Starts on"))
    session_count = field_of(Treatment, "session_count", _("Sessions in all"))
    sessions_per_week = field_of(Treatment, "sessions_per_week", _("Days a week"))
    session_minutes = field_of(Treatment, "session_minutes", _("Minutes a session"))
    sessions_per_day = field_of(Treatment, "sessions_per_day", _("Most sessions in a day"))
    difficulty_policy = field_of(
        Treatment,
        "difficulty_policy",
        _("Planning"),
        help_text=_(
            "Adaptive follows every result. ITA is the published rule. With Manual you choose each task."
        ),
    )
    auto_approve = field_of(Treatment, "auto_approve", _("Release blocks without my review"))


class NoteForm(Form):
    text = field_of(Note, "text", _("New note"), widget=forms.Textarea({"rows": 2}))


class VoidForm(Form):
    reason = field_of(Void, "reason", _("Reason"), help_text=_("For example, that someone else played."))


class ErasureForm(Form):
    reference = field_of(Patient, "reference", _("To confirm, type the patient's reference"))
