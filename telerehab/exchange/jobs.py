"""What a worker does for an import."""

from tempfile import TemporaryFile
from typing import Any

import msgspec

from telerehab.exchange.importing import run_import
from telerehab.exchange.mapping import Mapping
from telerehab.exchange.models import Import
from telerehab.exchange.report import Report
from telerehab.outbox.leases import Lease, Superseded
from telerehab.tables.cells import key

PERSONAL = ("reference", "name", "birth_date", "diagnosis")


def take_import(lease: Lease) -> None:
    upload = Import.of(lease.job.clinic_id).filter(id=lease.job.subject).first()
    if upload is None or not upload.is_with_a_worker:
        return
    unmoved = Import.unscoped.filter(id=upload.id, state=upload.state, revision=upload.revision)
    mapping = msgspec.convert(upload.mapping, Mapping)

    def finish(report: Report) -> None:
        """In the import's own transaction, so that a worker that dies cannot leave it half told."""
        kept = {"mapping": _impersonal(mapping, report), "report": report.as_json() | {"changes": []}}
        if not unmoved.update(state=Import.State.DONE, samples=[], **kept):
            raise Superseded
        upload.pieces.all().delete()

    # A file with no name, so that a worker that is killed leaves no patient's data on its disk.
    with TemporaryFile() as file:
        for piece in upload.pieces.order_by("id").iterator(1):
            file.write(piece.content)
        file.flush()
        report = run_import(
            actor=upload.staff.actor,
            clinic=upload.clinic,
            kind=upload.kind,
            file=file,
            mapping=mapping,
            dry_run=upload.state == Import.State.CHECKING,
            progress=lambda rows: unmoved.update(rows_read=rows),
            with_commit=finish,
        )
    unmoved.update(state=Import.State.CHECKED, report=report.as_json())


def _impersonal(mapping: Mapping, report: Report) -> Any:
    """What is remembered for next time names no patient."""
    safe = {key(column) for column, field in report.read.items() if field not in PERSONAL}
    return msgspec.to_builtins(
        msgspec.structs.replace(
            mapping,
            values={column: pairs for column, pairs in mapping.values.items() if key(column) in safe},
            constants={field: value for field, value in mapping.constants.items() if field not in PERSONAL},
        )
    )
