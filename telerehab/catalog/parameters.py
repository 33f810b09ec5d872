"""The rules for a task's declared parameters."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError

from planner.tasks import identity

MOST_PARAMETERS = 12
MOST_VALUES = 100
MOST_CONFIGURATIONS = 20_000
LONGEST_TEXT = 100
LARGEST_NUMBER = 10**9

Declared = Sequence[Mapping[str, Any]]


def with_weights(parameters: Declared) -> list[dict[str, Any]]:
    return [{"weights": list(range(len(each["values"]))), **each} for each in parameters]


def validate_parameters(parameters: Declared) -> None:
    if len(parameters) > MOST_PARAMETERS:
        raise ValidationError(f"A task has at most {MOST_PARAMETERS} parameters.")
    if len({each["name"] for each in parameters}) < len(parameters):
        raise ValidationError("Two parameters have the same name.")
    for each in parameters:
        if problem := _problem(each["values"], each["weights"]):
            raise ValidationError(f"{each['name']}: {problem}")
    if (count := math.prod(len(each["values"]) for each in parameters)) > MOST_CONFIGURATIONS:
        raise ValidationError(f"These make {count:,} configurations. The most is {MOST_CONFIGURATIONS:,}.")


def _problem(values: Sequence[Any], weights: Sequence[float]) -> str | None:
    if not 1 <= len(values) <= MOST_VALUES:
        return f"give from 1 to {MOST_VALUES} values."
    if not all(map(_is_plain, values)):
        return f"a value is a number, true, false, or printable text of up to {LONGEST_TEXT} characters."
    if len(set(map(identity, values))) < len(values):
        return "a value is listed twice."
    if len(weights) != len(values):
        return "give one weight for each value."
    if not all(0 <= weight <= LARGEST_NUMBER for weight in weights) or list(weights) != sorted(weights):
        return "values go easiest first, so weights start at 0 or more and never fall."
    return None


def _is_plain(value: Any) -> bool:
    if isinstance(value, str):
        return len(value) <= LONGEST_TEXT and value.isprintable()
    return isinstance(value, int | float) and abs(value) <= LARGEST_NUMBER
