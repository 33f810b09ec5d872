from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from planner.profiles import WORST
from predictors import methods
from telerehab.catalog.models import Task, TaskVersion
from telerehab.catalog.parameters import MOST_PARAMETERS
from telerehab.clinics.models import Clinic, Staff, StaffToken
from telerehab.clinics.words import SUBFUNCTION_NAMES
from telerehab.console.forms.base import ChangeForm, Form, field_of, limits_field, time_zone_field
from telerehab.console.forms.lists import ListField, plain_value
from telerehab.patients.models import Norm

MOST_BANDS = 100


class ClinicForm(ChangeForm):
    name = field_of(Clinic, "name", _("Name of the clinic"))
    time_zone = time_zone_field(_("Time zone"))
    cutoffs = ListField(
        float, label=_("Cut-offs"), help_text=_("The lowest z-scores that rate 0, 1, 2 and 3.")
    )
    usage_weight = field_of(
        Clinic, "usage_weight", _("Weight of usage"), help_text=_("How much similar patients ran a task.")
    )
    improvement_weight = field_of(
        Clinic, "improvement_weight", _("Weight of improvement"), help_text=_("How they improved with it.")
    )
    clinical_weight = field_of(
        Clinic,
        "clinical_weight",
        _("Weight of clinical fit"),
        help_text=_("Its fit to the patient's impairments."),
    )
    own_subfunction_share = field_of(
        Clinic,
        "own_subfunction_share",
        _("Share of its own subfunction"),
        help_text=_("In a task's improvement score, from 0 to 1."),
    )
    requires_two_factor = field_of(
        Clinic,
        "requires_two_factor",
        _("Require two-factor sign-in"),
        help_text=_("Everyone must set up an authenticator app before they open another page."),
    )


class StaffForm(ChangeForm):
    email = field_of(Staff, "email", _("Email address"))
    name = field_of(Staff, "name", _("Name"))
    role = field_of(
        Staff, "role", _("Role"), help_text=_("An administrator may also treat. IT sees no clinical data.")
    )


class StaffChangeForm(StaffForm):
    is_active = field_of(Staff, "is_active", _("May sign in and use their tokens"))


class TokenForm(Form):
    name = field_of(StaffToken, "name", _("What it is for"))


class TestForm(Form):
    test = field_of(Norm, "test", _("Test"))


class NormsForm(TestForm):
    subfunction = field_of(Norm, "subfunction", _("Subfunction"))
    higher_is_better = forms.TypedChoiceField(
        label=_("A better score is"),
        choices=[
            ("", "---------"),
            (True, _("Higher, as for items recalled")),
            (False, _("Lower, as for seconds taken")),
        ],
        coerce="True".__eq__,
    )
    last = forms.IntegerField(initial=0, widget=forms.HiddenInput)


class BandForm(Form):
    age_from = field_of(Norm, "age_from", _("Age from"))
    age_to = field_of(Norm, "age_to", _("Age to"))
    education_from = field_of(Norm, "education_from", _("Education from"))
    education_to = field_of(Norm, "education_to", _("Education to"))
    mean = field_of(Norm, "mean", _("Mean"))
    sd = field_of(Norm, "sd", _("SD"))


class TaskForm(Form):
    slug = field_of(Task, "slug", _("Code"), help_text=_("The name by which a patient's app knows it."))
    name = field_of(TaskVersion, "name", _("Name"))
    subfunction = field_of(TaskVersion, "subfunction", _("Trains above all"))
    minutes = field_of(TaskVersion, "minutes", _("Minutes"))
    unsuitable_for = limits_field(_("Unsuitable for"), "")
    after_version = forms.IntegerField(initial=0, widget=forms.HiddenInput)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.fields["unsuitable_for"].show_hidden_initial = True
        for code, name in SUBFUNCTION_NAMES.items():
            self.fields[code] = forms.IntegerField(label=name, min_value=0, max_value=WORST, required=False)

    def suitability(self) -> list[forms.BoundField]:
        return [self[code] for code in SUBFUNCTION_NAMES]

    @property
    def declaration(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        if (
            "unsuitable_for" not in self.changed_data
        ):  # limits have no version, so another's change must stand
            del given["unsuitable_for"]
        ratings = {code: rating for code in SUBFUNCTION_NAMES if (rating := given.pop(code)) is not None}
        return given | {"suitability": ratings}


class ParameterForm(Form):
    name = forms.CharField(label=_("Parameter"), max_length=64)
    values = ListField(plain_value, label=_("Values, easiest first"))
    weights = ListField(float, label=_("Weights"), required=False)


class ModelChoiceForm(Form):
    method = forms.ChoiceField(
        label=_("Method"), choices=[(name, name) for name in methods.NAMES], required=False
    )
    held_version = forms.IntegerField(min_value=1, max_value=10**9, required=False)


BandForms = forms.formset_factory(BandForm, extra=4, can_delete=True, max_num=MOST_BANDS, validate_max=True)
ParameterForms = forms.formset_factory(ParameterForm, extra=2, can_delete=True, max_num=MOST_PARAMETERS)


def kept_rows(rows: "forms.BaseFormSet[Any]") -> list[dict[str, Any]]:
    filled = [dict(row) for row in rows.cleaned_data if row]
    return [row for row in filled if not row.pop("DELETE")]
