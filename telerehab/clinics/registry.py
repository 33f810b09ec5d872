"""Lists that ship with the product, and that a clinic can add to."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, Self
from uuid import UUID

from django.core.validators import RegexValidator
from django.db import models
from django.utils.text import slugify

from telerehab.clinics.models import Record

validate_code = RegexValidator(
    r"\A[a-z][a-z0-9_]*\Z", "Use lower-case letters, digits and underscores, and begin with a letter."
)


def as_code(words: str) -> str:
    """Week 12 is week_12."""
    return slugify(words).replace("-", "_")


class Registered(Record):
    """The app's registry.toml holds the built-in ones, so a new release can add more without a migration."""

    code = models.CharField(max_length=50, validators=[validate_code])
    name = models.CharField(max_length=200)

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["clinic", "code"], name="one_%(class)s_per_code")]

    @classmethod
    def registry(cls, clinic_id: UUID) -> dict[str, Self]:
        """By code. A clinic's own stands in place of a built-in one."""
        return cls.built_in() | {row.code: row for row in cls.of(clinic_id).order_by("code")}

    @classmethod
    def built_in(cls) -> dict[str, Self]:
        """They are shared, so never change or save them."""
        return _read(cls)

    @property
    def is_built_in(self) -> bool:
        return self.code in self.built_in()


@cache
def _read(model: type[Registered]) -> dict[str, Any]:
    text = files(model._meta.app_config.name).joinpath("registry.toml").read_text("utf-8")
    return {code: model(code=code, **fields) for code, fields in tomllib.loads(text).items()}
