"""The statements that every upload runs. Building them with the ORM would cost more than running them.

Ids go in as hex and times as text in UTC, which is how SQLite stores them and PostgreSQL reads them.
"""

import json
from collections.abc import Collection, Sequence
from datetime import UTC, date, datetime
from typing import Any, NamedTuple
from uuid import UUID

import msgspec
from django.db import connection


class PlannedItem(NamedTuple):
    task_version: UUID
    session: UUID
    retired_at: datetime | None
    starts_on: date  # its treatment


class NewResult(msgspec.Struct, gc=False):
    clinic_id: str
    patient_id: str
    created_at: str
    uid: str
    item_id: str | None
    task_version_id: str
    configuration: int
    correct: int
    incorrect: int
    omitted: int
    abandoned: bool
    attempt: int
    started_at: str
    finished_at: str
    played_at: str
    clock_suspect: bool


def moment(aware: datetime) -> str:
    return aware.astimezone(UTC).isoformat(" ").removesuffix("+00:00")


def device(digest: str) -> dict[str, UUID] | None:
    rows = _run(
        "SELECT id, clinic_id, patient_id FROM patients_device WHERE digest = %s AND revoked_at IS NULL",
        [digest],
    )
    return dict(zip(("id", "clinic_id", "patient_id"), map(_id, rows[0]), strict=True)) if rows else None


def lock_patient(patient_id: UUID) -> tuple[UUID, str] | None:
    """The patient's clinic and time zone. SQLite's transactions already take turns."""
    lock = "FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
    rows = _run(f"SELECT clinic_id, time_zone FROM patients_patient WHERE id = %s {lock}", [patient_id.hex])
    return (_id(rows[0][0]), rows[0][1]) if rows else None


def planned_items(patient_id: UUID, ids: Collection[UUID]) -> dict[UUID, PlannedItem]:
    statement = f"""
        SELECT item.id, task_version_id, session_id, retired_at, starts_on FROM therapy_item AS item
        JOIN therapy_session AS session ON session.id = session_id
        JOIN therapy_treatment AS treatment ON treatment.id = treatment_id
        WHERE patient_id = %s AND item.id IN {_places(len(ids))}"""
    rows = _run(statement, [patient_id.hex, *(each.hex for each in ids)]) if ids else []
    return {
        _id(item): PlannedItem(_id(version), _id(session), retired and retired.replace(tzinfo=UTC), starts_on)
        for item, version, session, retired, starts_on in rows
    }


def stored_results(patient_id: UUID, uids: Sequence[str]) -> list[int]:
    statement = f"SELECT id FROM therapy_result WHERE patient_id = %s AND uid IN {_places(len(uids))}"
    return [row[0] for row in _run(statement, [patient_id.hex, *uids])] if uids else []


def add_results(results: Sequence[NewResult]) -> None:
    columns = NewResult.__struct_fields__
    insert = f"INSERT INTO therapy_result ({', '.join(columns)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":  # where each parameter costs more than storing its value
            rows = f"SELECT {', '.join(columns)} FROM json_populate_recordset(NULL::therapy_result, %s)"
            cursor.execute(f"{insert} {rows}", [msgspec.json.encode(results).decode()])
        else:
            cursor.executemany(
                f"{insert} VALUES {_places(len(columns))}", list(map(msgspec.structs.astuple, results))
            )


def add_audit_entry(*, created_at: datetime, detail: Any, **columns: UUID | str | None) -> None:
    values = [each.hex if isinstance(each, UUID) else each for each in columns.values()]
    statement = f"INSERT INTO clinics_auditentry (created_at, detail, {', '.join(columns)})"
    with connection.cursor() as cursor:
        cursor.execute(
            f"{statement} VALUES {_places(2 + len(columns))}",
            [moment(created_at), json.dumps(detail), *values],
        )


def request_jobs(
    *,
    kind: str,
    queue: str,
    clinic_id: UUID,
    subjects: Sequence[UUID],
    urgent: bool,
    times: Sequence[datetime],
) -> bool:
    """Whether any was not owed already.

    `times` are now, when the job should fall due, and how long ago a job must be owed to wait no more.
    """
    now, due, overdue = map(moment, times)
    new = ", ".join(["(%s, %s, %s, %s, %s, %s, %s, 1, 0, 0, '')"] * len(subjects))
    statement = f"""
        INSERT INTO outbox_job AS job
            (subject, kind, queue, clinic_id, urgent, owed_since, due_at, requested, done, attempts, error)
        VALUES {new} ON CONFLICT (subject, kind) DO UPDATE SET
            requested = job.requested + 1,
            urgent = job.urgent OR excluded.urgent,
            owed_since = COALESCE(job.owed_since, excluded.owed_since),
            due_at = CASE WHEN job.owed_since <= %s THEN job.owed_since ELSE excluded.due_at END
        RETURNING requested - done"""
    values = [
        value for each in subjects for value in (each.hex, kind, queue, clinic_id.hex, urgent, now, due)
    ]
    return (1,) in _run(statement, [*values, overdue])


def _run(statement: str, values: Sequence[Any]) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return list(cursor.fetchall())


def _places(count: int) -> str:
    return f"({', '.join(['%s'] * count)})"


def _id(stored: UUID | str) -> UUID:
    return stored if isinstance(stored, UUID) else UUID(stored)
