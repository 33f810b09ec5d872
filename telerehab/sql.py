"""The statements of an upload, which the ORM would take longer to build than the database to run.

Every other action adds its audit entry and requests its jobs through the same ones.

Both databases take the same text, but for how a list arrives in one parameter.
"""

import json
from collections.abc import Collection, Sequence
from datetime import UTC, date, datetime
from functools import cache, lru_cache
from typing import Any, NamedTuple
from uuid import UUID

import msgspec
import psycopg
from django.db import InterfaceError, OperationalError, connections

# The subquery hides the list's length from PostgreSQL, which would otherwise plan again for each.
LIST = {"postgresql": "= ANY((SELECT %s::uuid[])::uuid[])", "sqlite": "IN (SELECT value FROM json_each(%s))"}
_IDS = msgspec.json.Encoder(uuid_format="hex")


class PairedDevice(NamedTuple):
    id: UUID
    patient_id: UUID


class PlannedItem(NamedTuple):
    task_version: UUID
    session: UUID | None  # only if it is retired
    retired_at: datetime | None
    starts_on: date  # its treatment


class NewResult(msgspec.Struct, gc=False):
    clinic_id: UUID
    patient_id: UUID
    created_at: datetime
    uid: UUID
    item_id: UUID | None
    task_version_id: UUID
    configuration: int
    correct: int
    incorrect: int
    omitted: int
    abandoned: bool
    attempt: int
    started_at: datetime
    finished_at: datetime
    played_at: datetime
    clock_suspect: bool


def device(digest: str) -> PairedDevice | None:
    """It is a request's first statement, so it also stands in for Django's check of a kept connection."""
    database = connections["default"]
    statement = "SELECT id, patient_id FROM patients_device WHERE digest = %s AND revoked_at IS NULL"
    try:
        rows = _run(statement, digest)
    except (OperationalError, InterfaceError):
        database.close()
        rows = _run(statement, digest)
    database.health_check_done = True  # type: ignore[attr-defined]
    return PairedDevice(*map(_id, rows[0])) if rows else None


def lock_patient(patient_id: UUID) -> tuple[UUID, str] | None:
    """The patient's clinic and time zone. SQLite's transactions already take turns."""
    lock = "FOR NO KEY UPDATE" if _vendor() == "postgresql" else ""
    rows = _run(f"SELECT clinic_id, time_zone FROM patients_patient WHERE id = %s {lock}", patient_id)
    return (_id(rows[0][0]), rows[0][1]) if rows else None


def on_record(
    patient_id: UUID, items: Collection[UUID], runs: Collection[UUID]
) -> tuple[dict[UUID, PlannedItem], list[int]]:
    """Those of the items that are the patient's, and the row of each run that is stored already."""
    statement = f"""
        SELECT NULL, item.id, task_version_id, CASE WHEN retired_at IS NOT NULL THEN session_id END,
            retired_at, starts_on
        FROM therapy_item AS item
        JOIN therapy_session AS session ON session.id = session_id
        JOIN therapy_treatment AS treatment ON treatment.id = treatment_id
        WHERE patient_id = %s AND item.id {LIST[_vendor()]}
        UNION ALL
        SELECT id, NULL, NULL, NULL, NULL, NULL FROM therapy_result
        WHERE patient_id = %s AND uid {LIST[_vendor()]}"""
    rows = _run(statement, patient_id, _list(items), patient_id, _list(runs))
    planned = {
        _id(item): PlannedItem(
            _id(version), session and _id(session), retired and retired.replace(tzinfo=UTC), day
        )
        for _, item, version, session, retired, day in rows
        if item
    }
    return planned, [row[0] for row in rows if row[0]]


def add_results(results: Sequence[NewResult]) -> None:
    columns = ", ".join(NewResult.__struct_fields__)
    if _vendor() == "postgresql":
        rows = f"SELECT {columns} FROM json_populate_recordset(NULL::therapy_result, %s)"
        _run(f"INSERT INTO therapy_result ({columns}) {rows}", msgspec.json.encode(results).decode())
    else:
        statement = (
            f"INSERT INTO therapy_result ({columns}) VALUES {_places(len(NewResult.__struct_fields__))}"
        )
        with connections["default"].cursor() as cursor:
            cursor.executemany(statement, [_for_sqlite(msgspec.structs.astuple(each)) for each in results])


def add_audit_entry(*, detail: Any, **columns: UUID | datetime | str | None) -> None:
    statement = (
        f"INSERT INTO clinics_auditentry (detail, {', '.join(columns)}) VALUES {_places(1 + len(columns))}"
    )
    _run(statement, json.dumps(detail), *columns.values())


def request_job(
    *,
    subject: UUID,
    kind: str,
    queue: str,
    clinic_id: UUID,
    urgent: bool,
    now: datetime,
    due: datetime,
    overdue: datetime,
) -> bool:
    """Whether it was not owed already. One that has been owed since `overdue` waits no longer."""
    statement = """
        INSERT INTO outbox_job AS job
            (subject, kind, queue, clinic_id, urgent, owed_since, due_at, requested, done, attempts, error)
        VALUES (%s, %s, %s, %s, %s, %s, %s, 1, 0, 0, '') ON CONFLICT (subject, kind) DO UPDATE SET
            requested = job.requested + 1,
            urgent = job.urgent OR excluded.urgent,
            owed_since = COALESCE(job.owed_since, excluded.owed_since),
            due_at = CASE WHEN job.owed_since <= %s THEN job.owed_since ELSE excluded.due_at END
        RETURNING requested - done"""
    return _run(statement, subject, kind, queue, clinic_id, urgent, now, due, overdue) == [(1,)]


def _run(statement: str, *values: Any) -> list[Any]:
    database = connections["default"]
    if database.vendor == "sqlite":
        with database.cursor() as plain:
            return list(plain.execute(statement, _for_sqlite(values)).fetchall())
    database.ensure_connection()
    with database.wrap_database_errors:
        query, cursor = _prepared(database.connection, statement)
        # In an import, tables outgrow a kept plan before anything can tell the planner.
        cursor.execute(query, values, prepare=not database.savepoint_ids)
        return cursor.fetchall() if cursor.pgresult and cursor.pgresult.nfields else []


@lru_cache(maxsize=200)
def _prepared(connection: psycopg.Connection, statement: str) -> tuple[bytes, psycopg.Cursor]:
    """Django's cursors have a statement parsed and planned anew each time."""
    return statement.encode(), psycopg.Cursor(connection)


def _for_sqlite(values: Sequence[Any]) -> list[Any]:
    """As Django stores them there. Times are already in UTC."""
    return [
        each.hex
        if type(each) is UUID
        else str(each).removesuffix("+00:00")
        if isinstance(each, datetime)
        else each
        for each in values
    ]


def _list(ids: Collection[UUID]) -> str:
    listed = _IDS.encode(list(ids)).decode()
    return listed if _vendor() == "sqlite" else f"{{{listed[1:-1]}}}"


@cache
def _vendor() -> str:
    return connections["default"].vendor


def _places(count: int) -> str:
    return f"({', '.join(['%s'] * count)})"


def _id(stored: UUID | str) -> UUID:
    return stored if isinstance(stored, UUID) else UUID(stored)
