from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from telerehab.clinics.registry import as_code
from telerehab.console.forms.base import Form, NumberField, field_of
from telerehab.console.forms.lists import ListField
from telerehab.measures.models import ADMISSION, Measure, Measurement, StepDay
from telerehab.outcomes.models import Outcome


def measure_choices(measures: Mapping[str, Measure]) -> list[tuple[str, str]]:
    def label(measure: Measure) -> str:
        scale = (
            f"{measure.low:g}-{measure.high:g} {measure.plain_unit}"
            if measure.scale
            else " / ".join(measure.levels)
        )
        return f"{measure.name} ({scale.strip()})"

    return sorted(
        ((code, label(each)) for code, each in measures.items()), key=lambda each: each[1].casefold()
    )


class MeasurementForm(Form):
    measure = forms.ChoiceField(label=_("Measure"))
    value = forms.CharField(label=_("Value"), max_length=50)
    phase = field_of(
        Measurement, "phase", _("Phase"), initial=ADMISSION, widget=forms.TextInput({"list": "phases"})
    )
    taken_on = field_of(Measurement, "taken_on", _("Date, if known"))

    def __init__(self, *, measures: Mapping[str, Measure], **options: Any) -> None:
        super().__init__(**options)
        self.measures = measures
        self.offer("measure", [("", "---------"), *measure_choices(measures)])

    def clean_value(self) -> Any:
        measure, text = self.measures.get(self.cleaned_data.get("measure", "")), self.cleaned_data["value"]
        return NumberField().clean(text) if measure and measure.scale else text

    def clean_phase(self) -> str:
        return as_code(self.cleaned_data["phase"])


class StepsForm(Form):
    date = field_of(StepDay, "date", _("Day"))
    steps = field_of(StepDay, "steps", _("Steps"), help_text=_("0 means that the counter was not worn."))


class MeasureForm(Form):
    code = field_of(
        Measure,
        "code",
        _("Code"),
        help_text=_("Such as grip_strength. The code of one of your own changes it."),
    )
    name = field_of(Measure, "name", _("Name"))
    unit = field_of(Measure, "unit", _("Unit"))
    low = field_of(Measure, "low", _("Lowest value"))
    high = field_of(Measure, "high", _("Highest value"))
    levels = ListField(str, label=_("Or its levels"), required=False, help_text=_("Separated by commas."))
    loinc = field_of(Measure, "loinc", _("LOINC code"))


class OutcomeForm(Form):
    code = field_of(
        Outcome,
        "code",
        _("Code"),
        help_text=_("Such as balance_week_12. The code of one of your own replaces it."),
    )
    name = field_of(Outcome, "name", _("Name"))
    target = forms.ChoiceField(label=_("What to predict"))
    phase = field_of(Outcome, "phase", _("In which phase"))
    change = field_of(Outcome, "change", _("Predict the change since admission"))
    cuts = ListField(
        float, label=_("Cut into classes at"), required=False, help_text=_("Optional, as in: 20, 40")
    )
    classes = ListField(
        str, label=_("Names of the classes"), required=False, help_text=_("As in: low, medium, high")
    )
    measured = forms.ChoiceField(label=_("Only for patients admitted with"), required=False)
    predictors = forms.MultipleChoiceField(
        label=_("From these values at admission"), widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, *, measures: Mapping[str, Measure], **options: Any) -> None:
        super().__init__(**options)
        choices = measure_choices(measures)
        for name, blank in {
            "target": [],
            "predictors": [],
            "measured": [("", _("Any of the predictors"))],
        }.items():
            self.offer(name, [*blank, *choices])

    @property
    def declaration(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        measured = given.pop("measured")
        return given | {"cohort": [{"measure": measured}] if measured else []}
