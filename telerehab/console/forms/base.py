"""A form gives input its shape. The rules are its action's."""

from collections.abc import Sequence
from typing import Any, cast

from django import forms
from django.db import models
from django.forms.utils import flatatt
from django.http import QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from telerehab.clinics.rules import time_zones
from telerehab.clinics.words import Limit
from telerehab.tables.errors import TableError
from telerehab.tables.numbers import Numbers


class Form(forms.Form):
    def __init__(self, **options: Any) -> None:
        super().__init__(label_suffix="", **options)

    def offer(self, name: str, choices: Sequence[tuple[Any, Any]]) -> None:
        cast(forms.ChoiceField, self.fields[name]).choices = choices


class ChangeForm(Form):
    """Knows what this user changed, so that it does not undo what another has changed meanwhile."""

    def __init__(self, *, row: models.Model | None = None, **options: Any) -> None:
        super().__init__(**options)
        for name, field in self.fields.items() if row else ():
            field.show_hidden_initial = True
            self.initial[name] = getattr(row, name)

    @property
    def changes(self) -> dict[str, Any]:
        return {name: self._change(name) for name in self.changed_data}

    def _change(self, name: str) -> Any:
        wanted = self.cleaned_data[name]
        if not isinstance(self.fields[name], forms.MultipleChoiceField):
            return wanted
        shown = set(cast(QueryDict, self.data).getlist(self.add_initial_prefix(name)))
        return sorted(set(self.initial[name]) - (shown - set(wanted)) | (set(wanted) - shown))


class NumberField(forms.FloatField):
    """Takes a decimal point or comma. A browser's own number box may make 35,5 into 355."""

    def __init__(self, **options: Any) -> None:
        super().__init__(widget=forms.TextInput({"autocomplete": "off"}), **options)

    def to_python(self, value: Any) -> Any:
        text = "" if value is None else str(value).strip()
        try:
            return Numbers("", "." if "." in text else None).read(text, 0)
        except TableError as error:
            raise forms.ValidationError(error.cause) from None


class DateInput(forms.DateInput):
    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


def field_of(model: type[models.Model], name: str, label: Any, **options: Any) -> forms.Field:
    field = cast("models.Field[Any, Any]", model._meta.get_field(name))
    if isinstance(field, models.DateField):
        options["widget"] = DateInput
    elif isinstance(field, models.FloatField):
        options["form_class"] = NumberField
    elif isinstance(field, models.IntegerField):
        options["widget"] = forms.TextInput({"inputmode": "numeric"})
    return cast(forms.Field, field.formfield(label=label, **options))


class LongSelect(forms.Select):
    """Django renders a template for each option, which is slow for the hundreds of time zones."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = ((key, " selected" * (key == value), label) for key, label in self.choices)
        listed = format_html_join("", '<option value="{}"{}>{}</option>', options)
        return format_html(
            '<select name="{}"{}>{}</select>', name, flatatt(self.attrs | (attrs or {})), listed
        )


def time_zone_field(label: Any) -> forms.Field:
    return forms.ChoiceField(
        label=label, widget=LongSelect, choices=lambda: [(name, name) for name in sorted(time_zones())]
    )


def limits_field(label: Any, help_text: Any) -> forms.Field:
    return forms.MultipleChoiceField(
        label=label, help_text=help_text, choices=Limit, required=False, widget=forms.CheckboxSelectMultiple
    )
