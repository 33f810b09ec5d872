"""The steps of an import in the admin."""

import os
from collections.abc import Iterable
from datetime import timedelta
from itertools import islice
from typing import IO, Any
from uuid import UUID

import msgspec
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from telerehab.clinics import audit
from telerehab.clinics.models import Staff
from telerehab.clinics.rules import Conflict
from telerehab.exchange.kinds import KINDS
from telerehab.exchange.mapping import Mapping
from telerehab.exchange.models import Import
from telerehab.outbox import actions as outbox
from telerehab.outbox.models import Kind
from telerehab.tables.cells import key
from telerehab.tables.errors import TableError
from telerehab.tables.reading import Table

State = Import.State
PIECE_BYTES = 2**20
SAMPLED_ROWS = 2000
MOST_SAMPLES = 13
KEPT = timedelta(days=1)


@transaction.atomic
def upload(*, staff: Staff, kind: str, file: IO[bytes]) -> Import:
    """It starts from the mapping of the last import that had the same columns."""
    try:
        table = Table(file, KINDS[kind].section)
        head = [row.cells for row in islice(table, SAMPLED_ROWS)]
    except TableError as error:
        raise ValidationError({"file": str(error)}) from None
    earlier = Import.of(staff.clinic_id).filter(kind=kind, state=State.DONE).order_by("-created_at")
    alike = (each for each in earlier.iterator() if _keys(each.columns) == _keys(table.columns))
    new = Import.unscoped.create(
        clinic_id=staff.clinic_id,
        staff=staff,
        kind=kind,
        columns=table.columns,
        samples=[_samples(cells[place] for cells in head) for place in range(len(table.columns))],
        mapping=next((each.mapping for each in alike), {}),
    )
    for start in range(0, os.fstat(file.fileno()).st_size, PIECE_BYTES):
        new.pieces.create(clinic_id=new.clinic_id, content=os.pread(file.fileno(), PIECE_BYTES, start))
    audit.record(staff.actor, "file.uploaded", new, kind=kind)
    return new


def check(*, upload: Import, mapping: Mapping) -> None:
    """Has a worker try it without saving."""
    _hand_over(
        upload,
        _in(upload, State.UPLOADED, State.CHECKED),
        State.CHECKING,
        mapping=msgspec.to_builtins(mapping),
    )


def confirm(*, staff: Staff, upload: Import, previewed: int) -> None:
    """`previewed` is the revision whose report was shown."""
    sound = _in(upload, State.CHECKED).filter(revision=previewed, report__errors=[])
    _hand_over(upload, sound, State.SAVING, staff=staff)


def discard(*, upload: Import) -> None:
    if not _in(upload, State.UPLOADED, State.CHECKING, State.CHECKED).delete()[0]:
        raise Conflict({"state": "The import has been confirmed."})


def discard_unfinished(clinic_id: UUID, *, older_than: timedelta = KEPT) -> None:
    Import.of(clinic_id).exclude(state=State.DONE).filter(
        created_at__lte=timezone.now() - older_than
    ).delete()


def _in(upload: Import, *states: State) -> QuerySet[Import]:
    return Import.unscoped.filter(id=upload.id, state__in=states)


@transaction.atomic
def _hand_over(upload: Import, expected: QuerySet[Import], state: State, **changes: Any) -> None:
    if not expected.update(state=state, rows_read=0, revision=F("revision") + 1, **changes):
        raise Conflict({"state": "The import has moved on meanwhile. Look at it again."})
    outbox.request(Kind.IMPORT, upload.clinic_id, upload.id)


def _keys(columns: Iterable[str]) -> set[str]:
    return set(map(key, columns))


def _samples(cells: Iterable[str]) -> list[str]:
    return [cell[:60] for cell in islice(dict.fromkeys(filter(None, cells)), MOST_SAMPLES)]
