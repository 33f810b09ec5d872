"""One import: all or nothing, and through the same actions as the API."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import IO

from django.db import transaction

from telerehab.clinics import audit
from telerehab.clinics.models import Actor, Clinic
from telerehab.exchange.batch import Batch
from telerehab.exchange.kinds import KINDS, Kind, patients
from telerehab.exchange.mapping import Fields, Mapping, resolve
from telerehab.exchange.report import Report
from telerehab.exchange.sheet import Entry, Progress, Sheet
from telerehab.outbox import actions as outbox
from telerehab.patients.models import Patient
from telerehab.tables.errors import TableError, quoted
from telerehab.tables.reading import Table


def fields_of(kind: str, clinic: Clinic, *, create_patients: bool) -> Fields:
    own = KINDS[kind].fields(clinic)
    adds_details = create_patients and KINDS[kind].grouped_by == "reference" and kind != "patients"
    return Fields([*own, *patients.DETAILS] if adds_details else own)


def run_import(
    *,
    actor: Actor,
    clinic: Clinic,
    kind: str,
    file: Path | IO[bytes],
    mapping: Mapping,
    dry_run: bool,
    progress: Progress = lambda rows: None,
    with_commit: Callable[[Report], object] = lambda report: None,
) -> Report:
    """A dry run does the same work and takes it back, so that its report is true."""
    report = Report()
    try:
        with closing(_sheet(clinic, kind, file, mapping, report)) as sheet:
            if not report.error_count:
                sheet.take_in(KINDS[kind].grouped_by, progress)
                progress(report.rows)
                with transaction.atomic():
                    _save(Batch(actor, clinic, sheet, report), kind, mapping)
                    if dry_run or report.error_count:
                        transaction.set_rollback(True)
                    else:
                        with_commit(report)
    except TableError as error:
        report.add(error)
    return report


def _sheet(clinic: Clinic, kind: str, file: Path | IO[bytes], mapping: Mapping, report: Report) -> Sheet:
    table, fields = (
        Table(file, KINDS[kind].section),
        fields_of(kind, clinic, create_patients=mapping.create_patients),
    )
    found, faults = resolve(mapping, table.columns, fields)
    report.read = {column: field.name for column, field in found.items()}
    report.unread = [column for column in table.columns if column not in found]
    if faults:
        for fault in faults[:-1]:
            report.add(fault)
        raise faults[-1]
    return Sheet(table, found, fields, mapping, report)


def _save(batch: Batch, kind: str, mapping: Mapping) -> None:
    spec, report = KINDS[kind], batch.report
    with outbox.requesting_once():
        for subject, entries in batch.sheet.groups():
            if not subject:
                for entry in entries:
                    batch.has(entry, spec.grouped_by)
            elif spec.grouped_by != "reference" or kind == "patients":
                spec.save(batch, subject, entries)
            else:
                _save_for_patient(batch, spec, subject, entries, creates=mapping.create_patients)
    if not report.error_count and not any(report.counts[each] for each in ("added", "changed", "unchanged")):
        report.add(TableError(f"The file holds no {kind}. Check which columns are read."))
    audit.record(batch.actor, "file.imported", batch.clinic, kind=kind, rows=report.rows)


def _save_for_patient(
    batch: Batch, spec: Kind, reference: str, entries: Iterator[Entry], *, creates: bool
) -> None:
    patient = Patient.of(batch.clinic.id).select_for_update(no_key=True).filter(reference=reference).first()
    if patient is None:
        own = list(entries)
        entries = iter(own)
        if own and not creates:
            cause = (
                f"The clinic has no patient {quoted(reference)}. Import patients first, or have them created."
            )
            batch.refuse(own[0].row, "reference", cause)
        elif details := patients.merged(batch, own):
            patient = patients.create(batch, reference, details)
            batch.report.counts["patients"] += 1
    if patient:
        spec.save(batch, patient, entries)
