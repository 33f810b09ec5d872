from collections.abc import Mapping
from typing import Any

from django import template
from django.conf import settings
from django.urls import reverse
from django.utils.html import format_html

from planner.profiles import FUNCTION_OF
from planner.ranges import Range
from telerehab.clinics.words import RANGE_NAMES, SUBFUNCTION_NAMES, Limit
from telerehab.console.telling import concerns

register = template.Library()

register.filter("describe", concerns.describe)


@register.filter
def function(code: str) -> str:
    return FUNCTION_OF[code]


@register.filter
def subfunction(code: str) -> object:
    return SUBFUNCTION_NAMES[code]


@register.filter
def range_name(code: Range) -> object:
    return RANGE_NAMES[code]


@register.filter
def limit_name(code: str) -> object:
    return Limit(code).label


@register.filter
def at(mapping: Mapping[Any, Any], key: Any) -> Any:
    return mapping.get(key, "")


@register.filter
def setting(parameters: Mapping[str, object]) -> str:
    return ", ".join(f"{name} {value}".replace("_", " ") for name, value in parameters.items())


@register.filter
def event(action: str) -> str:
    return action.replace(".", " ").replace("_", " ").capitalize()


@register.simple_tag
def can_mail() -> bool:
    return bool(settings.EMAIL_URL)


@register.simple_tag
def has_single_sign_on() -> bool:
    return bool(settings.OIDC_URL)


@register.simple_tag
def idle_seconds() -> int:
    return settings.SESSION_COOKIE_AGE


@register.simple_tag(takes_context=True)
def link(context: template.Context, label: str, name: str, *arguments: Any, exact: bool = False) -> str:
    """A link in a menu, marked if this page is it or is under it."""
    address, here = reverse(name, args=arguments), context["request"].path
    current = here == address or (not exact and here.startswith(f"{address}/"))
    return format_html(
        '<a href="{}" aria-current="{}">{}</a>', address, "page" if current else "false", label
    )
