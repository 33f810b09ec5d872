"""What workers do so that what was deleted is really gone."""

from django.apps import apps
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection
from django.utils import timezone

from telerehab.exchange.actions import discard_unfinished
from telerehab.outbox.leases import Lease

WITH_NAMES_OR_TEXT = (
    "patients.Patient", "patients.Note", "patients.Device", "therapy.Problem", "therapy.Void",
    "exchange.Import", "exchange.Piece", "sessions.Session",
)  # fmt: skip


def tidy(lease: Lease) -> None:
    discard_unfinished(lease.job.clinic_id)
    Session.objects.filter(expire_date__lt=timezone.now()).delete()


def scrub(lease: Lease) -> None:
    """A database keeps deleted rows in its files until they are rewritten."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("VACUUM")
            [was_busy, *_] = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if was_busy:
                raise OperationalError("A reader still needs the log.")
            return
        cursor.execute("SET lock_timeout = '2s'")  # or uploads would queue behind it while a backup runs
        try:
            for label in WITH_NAMES_OR_TEXT:
                cursor.execute(f"VACUUM (FULL, ANALYZE) {apps.get_model(label)._meta.db_table}")
        finally:
            cursor.execute("RESET lock_timeout")
