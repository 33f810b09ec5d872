"""A short list, typed on one line with commas between its entries."""

import json
import math
import re
from collections.abc import Callable
from typing import Any

from django import forms
from django.utils.translation import gettext as _

QUOTED = r'"(?:\\.|[^"\\])*"'
ENTRY = re.compile(rf"\s*({QUOTED}|[^,]*?)\s*(?:,|$)")
LITERAL = re.compile(r'".*"|true|false|-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?', re.ASCII)


def plain_value(text: str) -> Any:
    """A number, true or false if it reads as one, and otherwise text. Quotes make anything text."""
    return json.loads(text) if LITERAL.fullmatch(text) else text


class ListField(forms.CharField):
    def __init__(self, read: Callable[[str], Any], **options: Any) -> None:
        super().__init__(**options)
        self.read = read

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(_spelled, value)) if isinstance(value, list) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return (self.prepare_value(initial) or "") != (data or "")

    def to_python(self, value: Any) -> Any:
        text = super().to_python(value) or ""
        try:
            entries = [self.read(entry) for entry in ENTRY.findall(text) if entry]
        except ValueError:
            entries = [math.nan]
        has_decimal_commas = ", " in text and re.search(r"\d,\d", re.sub(QUOTED, "", text))
        if (
            has_decimal_commas
            or "\0" in text
            or any(isinstance(each, float) and not math.isfinite(each) for each in entries)
        ):
            raise forms.ValidationError(
                _("Separate the entries with commas, and write decimals with a point.")
            )
        return entries


def _spelled(value: Any) -> str:
    is_bare = (
        isinstance(value, str) and re.fullmatch(r"\w([\w -]*\w)?", value) and not LITERAL.fullmatch(value)
    )
    return value if is_bare else json.dumps(value, ensure_ascii=False)
