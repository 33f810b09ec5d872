from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from telerehab.console.forms.base import Form
from telerehab.exchange.actions import MOST_SAMPLES
from telerehab.exchange.exporting import EXPORTS, LABELS
from telerehab.exchange.kinds import KINDS
from telerehab.exchange.mapping import Fields, Mapping
from telerehab.exchange.models import Import
from telerehab.tables.cells import key

CONSENT = "consents_to_learning"


class UploadForm(Form):
    kind = forms.ChoiceField(
        label=_("What it holds"), choices=[(name, kind.label) for name, kind in KINDS.items()]
    )
    file = forms.FileField(label=_("File"), help_text=_("CSV, TSV or xlsx."))


class ExportForm(Form):
    kind = forms.ChoiceField(label=_("What"), choices=[(name, LABELS[name]) for name in EXPORTS])
    format = forms.ChoiceField(label=_("Format"), choices=[("xlsx", _("Excel workbook")), ("csv", "CSV")])
    pseudonymised = forms.BooleanField(
        label=_("Pseudonymised, for research"),
        required=False,
        help_text=_("Only consenting patients, with no names or free text, and with their dates moved."),
    )


class PairsField(forms.CharField):
    """Lines such as `1 = male`. One with nothing after its sign is left out."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": 3, "spellcheck": "false"}), **options)

    def clean(self, value: Any) -> dict[str, str]:
        lines = [line.rpartition("=") for line in super().clean(value).splitlines() if line.strip()]
        if not all(sign for _, sign, _ in lines):
            raise forms.ValidationError(_("Each line needs an equals sign."))
        return {old.strip(): new.strip() for old, _, new in lines if new.strip()}


class MappingForm(Form):
    create_patients = forms.BooleanField(
        label=_("Create the patients that the clinic does not have"), required=False
    )
    consent = forms.BooleanField(
        label=_("New patients consent to the clinic learning from their data"),
        required=False,
        help_text=_("Models learn only from patients who consent."),
    )
    date_order = forms.ChoiceField(
        label=_("Dates such as 03/04/2026"),
        required=False,
        choices=[
            ("", _("Tell from the column")),
            ("day-first", _("Day first")),
            ("month-first", _("Month first")),
        ],
    )
    constants = PairsField(
        label=_("The same for every row"), help_text=_("A line for each field, such as: phase = admission")
    )

    def __init__(self, *, upload: Import, fields: Fields, mapping: Mapping, **options: Any) -> None:
        super().__init__(**options)
        self.upload, self.offered = upload, fields
        constants = dict(mapping.constants)
        self.initial = {
            "create_patients": mapping.create_patients,
            "consent": constants.pop(CONSENT, False),
            "date_order": mapping.date_order,
            "constants": _lines(constants),
        }
        if upload.kind == "patients" or KINDS[upload.kind].grouped_by != "reference":
            del self.fields["create_patients"]
        if KINDS[upload.kind].grouped_by != "reference":
            del self.fields["consent"], self.fields["date_order"]
        self.general = list(self.fields)
        chosen = {key(column): name for column, name in mapping.columns.items()}
        replaced = {key(column): pairs for column, pairs in mapping.values.items()}
        for place, (column, samples) in enumerate(zip(upload.columns, upload.samples, strict=True)):
            box = forms.TextInput(
                {"list": "fields", "aria-label": column, "placeholder": _("Not read"), "autocomplete": "off"}
            )
            self.fields[f"field_{place}"] = forms.CharField(required=False, max_length=200, widget=box)
            self.fields[f"values_{place}"] = PairsField(label=_("Read in place of what is written"))
            few = dict.fromkeys(samples if len(samples) < MOST_SAMPLES else [], "")
            self.initial[f"field_{place}"] = chosen.get(key(column), fields.suggested(column))
            self.initial[f"values_{place}"] = _lines(few | replaced.get(key(column), {}))
        self.replaced = replaced

    def settings(self) -> list[forms.BoundField]:
        return [self[name] for name in self.general]

    def columns(self) -> list[dict[str, Any]]:
        return [
            {
                "name": column,
                "samples": samples[:4],
                "field": self[f"field_{place}"],
                "values": self[f"values_{place}"],
                "replaces": key(column) in self.replaced or f"values_{place}" in self.errors,
            }
            for place, (column, samples) in enumerate(
                zip(self.upload.columns, self.upload.samples, strict=True)
            )
        ]

    def clean(self) -> dict[str, Any]:
        for name, value in list(self.cleaned_data.items()):
            if name.startswith("field_") and value and not self.offered.named(value):
                self.add_error(name, _("There is no such field. Choose one from the list."))
        return self.cleaned_data

    @property
    def mapping(self) -> Mapping:
        given, columns = self.cleaned_data, list(enumerate(self.upload.columns))
        creates = given.get("create_patients", False)
        consents = given.get("consent") and (creates or self.upload.kind == "patients")
        return Mapping(
            columns={column: given[f"field_{place}"] or None for place, column in columns},
            values={column: pairs for place, column in columns if (pairs := given[f"values_{place}"])},
            constants=given["constants"] | ({CONSENT: True} if consents else {}),
            create_patients=creates,
            date_order=given.get("date_order") or None,
        )


def _lines(pairs: dict[str, Any]) -> str:
    return "\n".join(f"{old} = {new}" for old, new in pairs.items())
