"""How an action refuses. Every face turns Django's ValidationError into its own kind of message."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, TypeVar
from zoneinfo import available_timezones

from django.core.exceptions import ValidationError
from django.db import IntegrityError, models, transaction

from planner.profiles import SUBFUNCTIONS, WORST
from telerehab.clinics.words import Limit

Entry = TypeVar("Entry")
Row = TypeVar("Row")

time_zones = cache(lambda: available_timezones() - {"localtime", "Factory"})


class Conflict(ValidationError):
    """The request is sound, but the present state does not allow it."""


def check_fields(row: models.Model) -> None:
    row.clean_fields(exclude={field.name for field in row._meta.fields if field.is_relation})
    row.clean()


def each_valid(take: Callable[[Entry], Row], entries: Iterable[Entry]) -> list[Row]:
    """Takes every entry, and raises all their errors at once, named like `3.value`."""
    rows = []
    errors: dict[str, list[str]] = {}
    for place, entry in enumerate(entries):
        try:
            rows.append(take(entry))
        except ValidationError as error:
            errors |= {f"{place}.{field}": messages for field, messages in error.message_dict.items()}
    if errors:
        raise ValidationError(errors)
    return rows


def save_valid(row: models.Model, *, taken: Mapping[str, str] | None = None) -> None:
    """Checks and saves a row. The database judges uniqueness, and `taken` is what to say then."""
    check_fields(row)
    try:
        with transaction.atomic():
            row.save()
    except IntegrityError:
        if taken is None:
            raise
        raise Conflict(dict(taken)) from None


def assign(row: models.Model, changes: Mapping[str, Any]) -> None:
    for name, value in changes.items():
        setattr(row, name, value)


def validate_time_zone(name: str) -> None:
    if name not in time_zones():
        raise ValidationError("Give a time zone by its IANA name, such as Europe/Madrid.")


def validate_limits(limits: list[str]) -> None:
    if not set(limits) <= set(Limit.values):
        raise ValidationError(f"Give some of: {', '.join(Limit.values)}.")


def validate_ratings(ratings: Mapping[str, Any]) -> None:
    for name, rating in ratings.items():
        if name not in SUBFUNCTIONS:
            raise ValidationError(f"{name!r} is not one of the subfunctions: {', '.join(SUBFUNCTIONS)}.")
        if type(rating) is not int or not 0 <= rating <= WORST:
            raise ValidationError(f"{name} must be a whole number from 0 to {WORST}.")
