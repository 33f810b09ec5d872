import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any

import msgspec
from django.core.exceptions import ValidationError

from planner.profiles import SUBFUNCTIONS
from telerehab.catalog.actions import publish_task, retire_task
from telerehab.catalog.models import TaskVersion
from telerehab.catalog.parameters import with_weights
from telerehab.clinics.models import Clinic
from telerehab.clinics.words import Limit
from telerehab.exchange.batch import Batch
from telerehab.exchange.fields import Field
from telerehab.exchange.kinds.assessments import SUBFUNCTION
from telerehab.exchange.sheet import Entry

FIELDS = [
    Field("slug", aliases=["task", "code"], required=True),
    Field("version", "whole"),
    Field("name", required=True),
    replace(SUBFUNCTION, required=True),
    Field("minutes", "whole", required=True),
    Field("parameters", "json"),
    *(Field(f"suitability.{code}", "whole", [code]) for code in SUBFUNCTIONS),
    Field("unsuitable_for", "words", choices=Limit.values),
    Field("retired", "flag"),
]
COLUMNS = [field.name for field in FIELDS]
DECLARED = ("name", "subfunction", "minutes", "suitability", "parameters")
NEW: dict[str, Any] = dict.fromkeys(DECLARED) | {"suitability": {}, "parameters": [], "unsuitable_for": []}


class Parameter(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    name: Annotated[str, msgspec.Meta(min_length=1, max_length=64, pattern=r"\A[^\x00]*\Z")]
    values: list[Any]
    weights: list[float] | None = None


def fields(clinic: Clinic) -> list[Field]:
    return FIELDS


def save(batch: Batch, slug: str, entries: Iterator[Entry]) -> None:
    """Several rows of one task are its versions, and the last is put in use."""
    versions = TaskVersion.of(batch.clinic.id).filter(task__slug=slug).order_by("number")
    known = list(versions.values(*DECLARED))
    ordered = sorted(entries, key=lambda entry: entry.values.get("version", 0))
    for entry in ordered:
        if batch.has(entry, "name", "subfunction", "minutes"):
            with batch.at(entry.row):
                latest = versions.last()
                old = (
                    {name: getattr(latest, name) for name in NEW} | {"retired": latest.task.retired}
                    if latest
                    else None
                )
                new = _changed(batch, entry, old or NEW | {"retired": False})
                if entry is not ordered[-1] and {name: new[name] for name in DECLARED} in known:
                    batch.report.counts["unchanged"] += 1
                elif batch.report.tally_fields(entry.row, f"task {slug}", old, new):
                    retired = new.pop("retired")
                    version = publish_task(actor=batch.actor, clinic=batch.clinic, slug=slug, **new)
                    if retired:
                        retire_task(actor=batch.actor, task=version.task)


def rows(clinic: Clinic) -> Iterator[dict[str, Any]]:
    for each in TaskVersion.of(clinic.id).select_related("task").order_by("task__slug", "number"):
        yield {
            "slug": each.task.slug,
            "version": each.number,
            "name": each.name,
            "subfunction": each.subfunction,
            "minutes": each.minutes,
            "parameters": json.dumps([_parameter(**one) for one in each.parameters], ensure_ascii=False),
            **{f"suitability.{code}": rating for code, rating in each.suitability.items()},
            "unsuitable_for": "; ".join(each.unsuitable_for),
            "retired": each.task.retired,
        }


def _parameter(name: str, values: list[Any], weights: list[float]) -> dict[str, Any]:
    return {"name": name, "values": values, "weights": list(map(float, weights))}


def _changed(batch: Batch, entry: Entry, old: dict[str, Any]) -> dict[str, Any]:
    """What the file has no column for stays as it was."""
    new = old | {name: value for name, value in entry.values.items() if name in old}
    try:
        parameters = msgspec.to_builtins(msgspec.convert(new["parameters"], list[Parameter]))
    except msgspec.ValidationError as error:
        raise ValidationError({"parameters": f"{error}."}) from None
    columns = batch.sheet.columns
    kept = {
        code: rating for code, rating in old["suitability"].items() if f"suitability.{code}" not in columns
    }
    limits = entry.values.get("unsuitable_for", [] if "unsuitable_for" in columns else old["unsuitable_for"])
    return new | {
        "parameters": with_weights(parameters),
        "suitability": kept | entry.under("suitability"),
        "unsuitable_for": sorted(set(limits)),
    }
