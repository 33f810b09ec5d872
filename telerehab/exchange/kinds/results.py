import json
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta, timezone
from functools import lru_cache
from itertools import islice
from types import SimpleNamespace
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from planner.tasks import Value
from telerehab.catalog.models import TaskVersion, definition, task_names, version_ids
from telerehab.clinics.models import Clinic
from telerehab.exchange.batch import Batch
from telerehab.exchange.fields import FLAGS, Field, id_for
from telerehab.exchange.kinds.patients import REFERENCE
from telerehab.exchange.sheet import Entry
from telerehab.patients.models import Patient
from telerehab.tables.cells import is_blank, key
from telerehab.tables.numbers import meanings
from telerehab.therapy.actions.results import CLOCK_SLACK, record_results, void_result
from telerehab.therapy.runs import MOST_ATTEMPTS, MOST_TRIALS, History, Status, score_and_range

AT_ONCE = 500
COUNTS = ("correct", "incorrect", "omitted")
FIELDS = [
    REFERENCE,
    Field("id", "id", ["result id"]),
    Field("task", required=True),
    Field("task_version", "whole"),
    Field("parameters", "json"),
    *(Field(name, "whole", required=True) for name in COUNTS),
    Field("abandoned", "flag"),
    Field("attempt", "whole"),
    Field("started_at", "moment", ["date", "start"], required=True),
    Field("finished_at", "moment", ["end"]),
    Field("played_at", "moment"),
    Field("voided", "flag"),
    Field("void_reason"),
]
DERIVED = ["score", "range"]
COLUMNS = [*(field.name for field in FIELDS), *DERIVED]


def fields(clinic: Clinic) -> list[Field]:
    declared = TaskVersion.of(clinic.id).values_list("parameters", flat=True)
    names = sorted({parameter["name"] for parameters in declared for parameter in parameters})
    return [*FIELDS, *(Field(f"parameters.{name}", aliases=[name]) for name in names)]


def save(batch: Batch, patient: Patient, entries: Iterator[Entry]) -> None:
    reader = batch.shared(_Reader)
    reader.turn_to(patient)
    while some := list(islice(entries, AT_ONCE)):
        runs = [(entry, run) for entry in some if (run := reader.run_of(entry))]
        receipts = record_results(actor=batch.actor, patient_id=patient.id, runs=[run for _, run in runs])
        for (entry, run), receipt in zip(runs, receipts, strict=True):
            if receipt.status == Status.CONFLICT:
                same = "id" if "id" in entry.values else "task and start"
                batch.refuse(
                    entry.row, "", f"A result with the same {same} has other content. Results never change."
                )
            elif receipt.errors:
                batch.refuse_all(entry.row, receipt.errors, {})
            else:
                voids = entry.values.get("voided") and _void(batch, patient, run.id, entry)
                known = "changed" if voids else "unchanged"
                batch.report.counts["added" if receipt.status == Status.STORED else known] += 1


def rows(patient: Patient) -> Iterator[dict[str, Any]]:
    plain = [*COUNTS, "abandoned", "attempt", "started_at", "finished_at", "played_at"]
    own = patient.results.order_by("played_at", "started_at", "uid")
    for uid, version_id, configuration, reason, *rest in own.values_list(
        "uid", "task_version", "configuration", "void__reason", *plain
    ):
        task, row = definition(version_id), dict(zip(plain, rest, strict=True))
        score, band = score_and_range(SimpleNamespace(**row))
        yield row | {
            "id": uid,
            "task": task.slug,
            "task_version": task.version,
            "parameters": parameters_as_text(version_id, configuration),
            "voided": reason is not None,
            "void_reason": reason,
            "score": score,
            "range": band and band.value,
        }


@lru_cache(maxsize=10_000)
def parameters_as_text(version_id: UUID, configuration: int) -> str:
    return json.dumps(definition(version_id).values_of(configuration), ensure_ascii=False)


class _Reader:
    def __init__(self, batch: Batch) -> None:
        self.batch, self.versions = batch, version_ids(batch.clinic.id)
        names = task_names(batch.clinic.id)
        self.slugs = {key(name): slug for slug, name in names.items()} | {key(slug): slug for slug in names}
        self.slugs |= {slug: slug for slug in names}
        self.latest = datetime.now(UTC) + CLOCK_SLACK
        self.spread = [name for name in batch.sheet.columns if name.startswith("parameters.")]

    def turn_to(self, patient: Patient) -> None:
        self.zone, self.on_a_day = ZoneInfo(patient.time_zone), Counter[tuple[str, datetime]]()
        stored = list(patient.results.values_list("uid", "task_version", "started_at", *COUNTS))
        self.ids = {uid for uid, *_ in stored}
        self.alike: dict[tuple[Any, ...], UUID] = {
            (definition(version).slug, *told): uid for uid, version, *told in stored
        }

    def run_of(self, entry: Entry) -> History | None:
        values, zone = entry.values, self.zone
        if not self.batch.has(entry, "task", "started_at", *COUNTS) or not self._is_in_range(entry):
            return None
        slug = self.slugs.get(values["task"]) or self.slugs.get(key(values["task"]), values["task"])
        version, parameters = values.get("task_version"), values.get("parameters", {})
        if not isinstance(parameters, dict):
            self.batch.refuse(entry.row, "parameters", 'Give an object, such as {"size": 4}.')
            return None
        if self.spread and (version_id := self.versions.get((slug, version))):
            parameters = parameters | _declared(
                version_id, tuple((name, values.get(name, "")) for name in self.spread)
            )
        started = _aware(values["started_at"], zone)
        if "played_at" not in values and started > self.latest:
            self.batch.refuse(entry.row, "started_at", "This date is in the future.")
        return History(
            id=self._id_of(entry, slug, started),
            task=slug,
            task_version=version,
            parameters=parameters,
            correct=values["correct"],
            incorrect=values["incorrect"],
            omitted=values["omitted"],
            abandoned=values.get("abandoned", False),
            attempt=values.get("attempt", 1),
            started_at=started,
            finished_at=_aware(values.get("finished_at", started), zone),
            played_at=_aware(values["played_at"], zone) if "played_at" in values else None,
        )

    def _is_in_range(self, entry: Entry) -> bool:
        values = entry.values
        faults = [(name, 0, MOST_TRIALS) for name in COUNTS if not 0 <= values[name] <= MOST_TRIALS]
        if not 1 <= values.get("attempt", 1) <= MOST_ATTEMPTS:
            faults.append(("attempt", 1, MOST_ATTEMPTS))
        for name, low, high in faults:
            self.batch.refuse(entry.row, name, f"Give a number from {low} to {high:,}.")
        return not faults

    def _id_of(self, entry: Entry, slug: str, started: datetime) -> UUID:
        """Its own, unless the same run is on record under another."""
        values, attempt = entry.values, entry.values.get("attempt", 1)
        if values["started_at"].time() == time.min:  # with only a date, runs are told apart by their order
            self.on_a_day[slug, started] += 1
            return values.get("id") or id_for(f"{slug} {started.date()} {self.on_a_day[slug, started]}")
        uid: UUID = values.get("id") or id_for(f"{slug} {started.timestamp()} {attempt}")
        if not self.alike or uid in self.ids:
            return uid
        return self.alike.get((slug, started, *(values[name] for name in COUNTS)), uid)


def _aware(moment: datetime, zone: ZoneInfo) -> datetime:
    """A fixed offset, since a time in a zone's repeated hour equals no other."""
    return moment if moment.tzinfo else moment.replace(tzinfo=timezone(zone.utcoffset(moment) or timedelta()))


@lru_cache(maxsize=10_000)
def _declared(version_id: UUID, cells: tuple[tuple[str, str], ...]) -> dict[str, Any]:
    """The declared value that each cell spells. One that spells none is kept, for the action to refuse."""
    allowed = {each.name: each.values for each in definition(version_id).parameters}
    found = {}
    for field, text in cells:
        name = field.removeprefix("parameters.")
        spelled = [value for value in allowed.get(name, ()) if _spells(text, value)]
        if spelled or not is_blank(text):
            found[name] = spelled[0] if len(spelled) == 1 else text
    return found


def _spells(text: str, value: Value) -> bool:
    if isinstance(value, bool):
        return FLAGS.get(text.lower()) is value
    return text.casefold() == value.casefold() if isinstance(value, str) else value in meanings(text)


def _void(batch: Batch, patient: Patient, uid: UUID, entry: Entry) -> bool:
    result = patient.results.get(uid=uid)
    if result.voided:
        return False
    with batch.at(entry.row, reason="void_reason"):
        void_result(actor=batch.actor, result=result, reason=entry.values.get("void_reason", ""))
    return True
