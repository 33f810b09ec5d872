"""A clinic's data as tables, read a patient at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Count, QuerySet
from django.utils.translation import gettext_lazy as _

from telerehab.clinics import audit
from telerehab.clinics.models import Actor, Clinic
from telerehab.exchange import pseudonyms, records
from telerehab.exchange.kinds import (
    KINDS,
    assessments,
    measurements,
    measures,
    norms,
    patients,
    results,
    steps,
    tasks,
)
from telerehab.patients.courses import consenting
from telerehab.patients.models import Patient
from telerehab.tables.limits import MOST_SHEET_ROWS

PATIENTS_AT_ONCE = 500
Lines = Iterator[Sequence[Any]]  # the header, then the rows


@dataclass(frozen=True)
class Export:
    rows: Callable[[Any], records.Rows]
    columns: Sequence[str] | Callable[[Clinic], Sequence[str]]
    of_patients: bool = True

    def header(self, clinic: Clinic) -> list[str]:
        columns = self.columns(clinic) if callable(self.columns) else self.columns
        return list(dict.fromkeys(["reference", *columns] if self.of_patients else columns))


EXPORTS = {
    "patients": Export(patients.rows, patients.COLUMNS),
    "assessments": Export(assessments.rows, assessments.columns),
    "measurements": Export(measurements.rows, measurements.COLUMNS),
    "steps": Export(steps.rows, steps.COLUMNS),
    "results": Export(results.rows, results.COLUMNS),
    "treatments": Export(records.treatments, ["treatment", *records.TREATMENTS]),
    "plans": Export(records.plans, [*records.PLANS, "task", "task_version", "parameters"]),
    "predictions": Export(records.predictions, records.PREDICTIONS),
    "norms": Export(norms.rows, norms.COLUMNS, of_patients=False),
    "tasks": Export(tasks.rows, tasks.COLUMNS, of_patients=False),
    "measures": Export(measures.rows, measures.COLUMNS, of_patients=False),
}
LABELS = {name: kind.label for name, kind in KINDS.items()} | {
    "treatments": _("Treatments"),
    "plans": _("Plans"),
    "predictions": _("Predictions"),
}
ONLY_IN_A_COPY = {
    "assessments as entered": Export(
        records.assessments, ["entered_at", "phase", "taken_on", *records.FINDINGS]
    ),
    "care": Export(records.care, ["therapist", "admitted_at"]),
    "needs": Export(records.concerns, ["need", "since", "acknowledged"]),
    "notes": Export(records.notes, ["written_at", "author", "text"]),
    "exclusions": Export(records.exclusions, ["task", "created_at"]),
    "devices": Export(records.devices, ["name", "created_at", "revoked_at"]),
    "app problems": Export(records.problems, ["created_at", "kind", "task", "detail"]),
    "audit trail": Export(records.audit_trail, ["created_at", "actor_kind", "action"]),
}


def export(
    *, actor: Actor, clinic: Clinic, kind: str, pseudonymised: bool = False, workbook: bool = False
) -> Lines:
    spec = EXPORTS[kind]
    chosen = consenting(clinic.id) if pseudonymised else Patient.of(clinic.id)
    if workbook and _count(kind, chosen) >= MOST_SHEET_ROWS:
        raise ValidationError(
            {"format": f"A sheet holds at most {MOST_SHEET_ROWS:,} rows. Export it as CSV."}
        )
    audit.record(actor, "file.exported", clinic, kind=kind, pseudonymised=pseudonymised)
    if not spec.of_patients:
        return _lines(spec.header(clinic), spec.rows(clinic))
    if not pseudonymised:
        ids = list(chosen.order_by("reference").values_list("id", flat=True))
        return _lines(spec.header(clinic), (row for each in _fetched(ids) for row in _rows(spec, each)))
    # In the order of their pseudonyms, since that of references or admission would give them away.
    ids = sorted(chosen.values_list("id", flat=True), key=partial(pseudonyms.pseudonym, clinic))
    header = [name for name in spec.header(clinic) if name not in pseudonyms.LEFT_OUT]
    return _lines(
        header,
        (row for each in _fetched(ids) for row in pseudonyms.disguised(clinic, each, _rows(spec, each))),
    )


def copy_of(*, actor: Actor, patient: Patient) -> dict[str, Lines]:
    """All that is held of one patient, by sheet."""
    audit.record(actor, "patient.exported", patient)
    return {
        name: _lines(spec.header(patient.clinic), _rows(spec, patient))
        for name, spec in (EXPORTS | ONLY_IN_A_COPY).items()
        if spec.of_patients
    }


def template(clinic: Clinic, kind: str) -> Lines:
    yield [name for name in EXPORTS[kind].header(clinic) if kind != "results" or name not in results.DERIVED]


def _count(kind: str, chosen: QuerySet[Patient]) -> int:
    """Of the kinds that can outgrow a sheet."""
    paths = {
        "results": "results",
        "steps": "step_days",
        "measurements": "measurements",
        "plans": "treatments__sessions__items",
    }
    return chosen.aggregate(rows=Count(paths[kind]))["rows"] if kind in paths else 0


def _fetched(ids: Sequence[Any]) -> Iterator[Patient]:
    for start in range(0, len(ids), PATIENTS_AT_ONCE):
        some = ids[start : start + PATIENTS_AT_ONCE]
        found = Patient.unscoped.in_bulk(some)
        yield from (found[each] for each in some if each in found)


def _rows(spec: Export, patient: Patient) -> records.Rows:
    return (row | {"reference": patient.reference} for row in spec.rows(patient))


def _lines(header: Sequence[str], rows: Iterable[dict[str, Any]]) -> Lines:
    yield header
    for row in rows:
        yield list(map(row.get, header))
