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


class Parameter(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    name: Annotated[str, msgspec.Meta(min_length=1, max_length=64, pattern=r"\A[^\x00]*\Z")]
    values: list[Any]
    weights: list[float] | None = None


def fields(clinic: Clinic) -> list[Field]:
    return FIELDS


def save(batch: Batch, slug: str, entries: Iterator[Entry]) -> None:
    """Several rows of one task are its versions, and the last is put in use."""
    known = list(TaskVersion.of(batch.clinic.id).filter(task__slug=slug).order_by("number"))
    declarations = [{name: getattr(each, name) for name in DECLARED} for each in known]
    ordered = sorted(entries, key=lambda entry: entry.values.get("version", 0))
    for entry in ordered:
        if batch.has(entry, "name", "subfunction", "minutes"):
            with batch.at(entry.row):
                declaration = _declaration(entry)
                if entry is not ordered[-1] and declaration in declarations:
                    batch.report.counts["unchanged"] += 1
                else:
                    _publish(batch, slug, entry, declaration, known[-1] if known else None)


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


def _declaration(entry: Entry) -> dict[str, Any]:
    try:
        parameters = msgspec.to_builtins(msgspec.convert(entry.values.get("parameters", []), list[Parameter]))
    except msgspec.ValidationError as error:
        raise ValidationError({"parameters": f"{error}."}) from None
    given = entry.values | {"suitability": entry.under("suitability"), "parameters": with_weights(parameters)}
    return {name: given[name] for name in DECLARED}


def _publish(
    batch: Batch, slug: str, entry: Entry, declaration: dict[str, Any], latest: TaskVersion | None
) -> None:
    old = latest and {name: getattr(latest, name) for name in (*DECLARED, "unsuitable_for")}
    old = old and latest and old | {"retired": latest.task.retired}
    kept = {
        name: (old or {}).get(name, usual) for name, usual in (("unsuitable_for", []), ("retired", False))
    }
    new = declaration | {name: entry.values.get(name, value) for name, value in kept.items()}
    new["unsuitable_for"] = sorted(set(new["unsuitable_for"]))
    differing = [name for name in new if old and old[name] != new[name]]
    before, after = old and {name: old[name] for name in differing}, {name: new[name] for name in differing}
    if batch.report.tally(entry.row, f"task {slug}", before, after):
        retired = new.pop("retired")
        version = publish_task(actor=batch.actor, clinic=batch.clinic, slug=slug, **new)
        if retired:
            retire_task(actor=batch.actor, task=version.task)
