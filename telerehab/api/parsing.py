"""Reading bodies, strictly and within limits."""

import json
import math
from collections.abc import Mapping
from datetime import datetime
from typing import IO, Any, NoReturn
from uuid import UUID

from django.utils import timezone
from rest_framework import serializers
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser

from telerehab.clinics.words import Limit

DEEPEST = 32
TOO_DEEP = f"The body is nested too deeply. The limit is {DEEPEST} levels."


class BoundedJSONParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        body = parser_context["request"]._request.body  # unlike the stream, this keeps Django's size limit
        try:
            parsed = json.loads(body, parse_constant=_finite, parse_float=_finite)
        except RecursionError:
            raise ParseError(TOO_DEEP) from None
        except ValueError as error:
            raise ParseError(f"The body is not JSON: {error}") from None
        level = [parsed]
        for _ in range(DEEPEST):
            parents = (
                each.values() if isinstance(each, dict) else each
                for each in level
                if isinstance(each, dict | list)
            )
            level = [child for children in parents for child in children]
        if any(isinstance(each, dict | list) for each in level):
            raise ParseError(TOO_DEEP)
        return parsed


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError("a number is not finite")
    return number


class Strict(serializers.Serializer[Any]):
    """Refuses unknown fields, so that a misspelt one is not silently left at its default."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := sorted(data.keys() - self.fields.keys())):
            raise serializers.ValidationError({name: ["There is no such field."] for name in unknown})
        if self.partial and isinstance(data, Mapping):
            fixed = [name for name in data if self.fields[name].read_only]
            if fixed:
                raise serializers.ValidationError({name: ["This call cannot change it."] for name in fixed})
        return super().to_internal_value(data)


class Choice(serializers.ChoiceField):
    def fail(self, key: str, **details: Any) -> NoReturn:
        if key == "invalid_choice":
            raise serializers.ValidationError(f"Give one of: {', '.join(map(str, self.choices))}.")
        super().fail(key, **details)


class RowSerializer(Strict, serializers.ModelSerializer[Any]):
    """Gives a row its shape. The rules are its action's."""

    serializer_choice_field = Choice


class Id(serializers.UUIDField):
    def to_internal_value(self, data: Any) -> UUID:
        return super().to_internal_value(str(data))  # or a counter such as 7 would pass for a UUID


class Moment(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        if timezone.is_naive(value):
            raise serializers.ValidationError("Give the offset from UTC, as in 2027-03-26T10:00:00+01:00.")
        return super().enforce_timezone(value)


class Ratings(serializers.DictField):
    """Subfunction to a whole number from 0 to 4."""

    child = serializers.IntegerField(min_value=0, max_value=4)


class Limits(serializers.ListField):
    def __init__(self, **options: Any) -> None:
        super().__init__(child=Choice(Limit.values), max_length=len(Limit), required=False, **options)


class Names(serializers.DictField):
    """An object whose keys are the caller's own text."""

    def to_internal_value(self, data: Any) -> Any:
        values = super().to_internal_value(data)
        for key in values:
            serializers.CharField(max_length=100).run_validation(key)
        return values
