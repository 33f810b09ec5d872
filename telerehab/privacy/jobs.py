"""What workers do so that what was deleted is really gone."""

import time

from django.apps import apps
from django.contrib.sessions.backends.db import SessionStore
from django.db import OperationalError, connection
from django.db.backends.utils import CursorWrapper

from telerehab.exchange.actions import discard_unfinished
from telerehab.outbox import actions as outbox
from telerehab.outbox.leases import Lease
from telerehab.outbox.models import Kind

# On PostgreSQL. The tables of results and plans are too large to lock, and hold only ids and counts.
REWRITTEN = (
    "patients.Patient", "patients.Note", "patients.Device", "patients.Assessment", "measures.Measurement",
    "therapy.Problem", "therapy.Void", "outcomes.ModelVersion", "outcomes.Prediction", "exchange.Import",
    "exchange.Piece", "sessions.Session",
)  # fmt: skip


def tidy(lease: Lease) -> None:
    discard_unfinished(lease.job.clinic_id)
    SessionStore.clear_expired()
    if outbox.is_awaited(Kind.SCRUB, lease.job.clinic_id):  # a long backup may have parked it
        outbox.request(Kind.SCRUB, lease.job.clinic_id)


def scrub(lease: Lease) -> None:
    """A database keeps deleted rows in its files until they are rewritten."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("VACUUM")
            [was_busy, *_] = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if was_busy:
                raise OperationalError("A reader still needs the log.")
            return
        _outlast_older_transactions(cursor)
        cursor.execute("SET lock_timeout = '2s'")  # or uploads would queue behind it while a backup runs
        try:
            for label in REWRITTEN:
                cursor.execute(f"VACUUM (FULL, ANALYZE) {apps.get_model(label)._meta.db_table}")
        finally:
            cursor.execute("RESET lock_timeout")


def _outlast_older_transactions(cursor: CursorWrapper) -> None:
    """Rows that one of them can still see would be copied into the new files."""
    [now] = cursor.execute("SELECT now()").fetchone()
    older = """SELECT FROM pg_stat_activity WHERE datname = current_database()
        AND backend_xmin IS NOT NULL AND backend_type = 'client backend' AND xact_start < %s"""
    for _ in range(50):
        if not cursor.execute(older, [now]).rowcount:
            return
        time.sleep(0.1)
    raise OperationalError("A backup or an import is under way.")
