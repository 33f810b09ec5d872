from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from telerehab.clinics.models import Clinic
from telerehab.exchange.batch import Batch
from telerehab.exchange.fields import Field
from telerehab.exchange.kinds.patients import REFERENCE
from telerehab.exchange.sheet import Entry
from telerehab.measures.actions import record_steps
from telerehab.patients.models import Patient

COLUMNS = ["reference", "date", "steps", "worn"]
WHEN = ["activity day", "activity date", "activity hour", "activity minute", "timestamp", "date time", "day"]


def fields(clinic: Clinic) -> list[Field]:
    """The aliases are those of Fitabase, Fitbit and Google Fit."""
    return [
        replace(REFERENCE, aliases=[*REFERENCE.aliases, "id"]),
        Field("date", "moment", WHEN, required=True),
        Field("steps", "whole", ["step total", "total steps", "step count"], required=True),
        Field("worn", "flag"),
    ]


def save(batch: Batch, patient: Patient, entries: Iterator[Entry]) -> None:
    """Counts by the hour or the minute are summed for each of the patient's days."""
    counts: dict[date, dict[datetime, tuple[int, Any]]] = defaultdict(dict)
    worn: dict[date, bool] = {}
    zone = ZoneInfo(patient.time_zone)
    for entry in entries:
        if "steps" not in entry.values or not batch.has(entry, "date"):
            continue
        moment = entry.values["date"]
        day = patient.date_of(moment) if moment.tzinfo and 1 < moment.year < 9999 else moment.date()
        if entry.values["steps"] < 0:
            batch.refuse(entry.row, "steps", "A count cannot be negative.")
            continue
        if moment in counts[day] and _is_repeated(moment, zone):
            moment = moment.replace(microsecond=1)
        batch.merge(counts[day], moment, entry.values["steps"], entry.row, "steps")
        if "worn" in entry.values:
            worn[day] = worn.get(day) or entry.values["worn"]
    before = {each.date: each for each in patient.step_days.all()}
    days: list[dict[str, Any]] = []
    places: list[Any] = []
    for day, parts in counts.items():
        row, steps = min(row for row, _ in parts.values()), sum(count for _, count in parts.values())
        is_worn, old = worn.get(day, steps > 0), before.get(day)
        if old and old.steps > steps and any(moment.time() != time.min for moment in parts):
            steps, is_worn = old.steps, old.worn  # the file may begin or end within the day
        if batch.report.tally(
            row, f"{day} of {patient.reference}", old and _told(old.steps, old.worn), _told(steps, is_worn)
        ):
            days.append({"date": day, "steps": steps, "worn": is_worn})
            places.append((row, {}))
    if days:
        batch.save_list(lambda: record_steps(actor=batch.actor, patient=patient, entries=days), places)


def rows(patient: Patient) -> Iterator[dict[str, Any]]:
    yield from map(dict, patient.step_days.order_by("date").values("date", "steps", "worn"))


def _is_repeated(moment: datetime, zone: ZoneInfo) -> bool:
    """Whether the clock shows this time twice, as summer time ends."""
    return not moment.tzinfo and zone.utcoffset(moment) != zone.utcoffset(moment.replace(fold=1))


def _told(steps: int, worn: bool) -> str:
    return f"{steps} steps" if worn else f"{steps} steps, not worn"
