"""A simulated clinic of any size. Its first patients live through the real actions, and the rest are copies.

A patient has about 210 results, as on the paper's platform, and one in five is still in treatment.
"""

import hashlib
import random
from dataclasses import replace

from django.db import connection, transaction
from django.db.models import F

from telerehab.clinics.models import AuditEntry
from telerehab.demo.cases import Case
from telerehab.demo.clinic import build_clinic
from telerehab.measures.models import Measurement
from telerehab.outbox.models import Job
from telerehab.patients.models import Assessment, Patient
from telerehab.therapy.models import Block, Concern, Item, Result, Session, Treatment

FINISHED = Case(sessions=20, played=20, session_minutes=60, upload_every=10, idle_days=30)
RUNNING = Case(sessions=200, played=20, session_minutes=60, upload_every=10, idle_days=1)
SILENT = replace(RUNNING, idle_days=16)  # so that the worklist grows too
COPIED = Patient, Assessment, Treatment, Block, Session, Item, Result, Concern, AuditEntry


def simulate(count):
    build_clinic([{1: RUNNING, 6: SILENT}.get(number % 10, FINISHED) for number in range(count)])
    with connection.cursor() as cursor:
        for model in COPIED:
            cursor.execute(
                f"CREATE TABLE first_{model._meta.model_name} AS SELECT * FROM {model._meta.db_table}"
            )
        cursor.execute("DELETE FROM first_auditentry WHERE patient_id IS NULL")
        if connection.vendor == "postgresql":
            cursor.execute(
                "CREATE FUNCTION copied(uuid, int) RETURNS uuid IMMUTABLE RETURN md5($1::text || $2)::uuid"
            )


def grow_to(count):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM first_patient")
        [first] = cursor.fetchone()
        if connection.vendor == "postgresql":
            cursor.execute("SET LOCAL session_replication_role = replica")  # the keys are right as they are
        else:
            connection.connection.create_function("copied", 2, _copied)
        for copy in range(Patient.unscoped.count() // first, count // first):
            for model in COPIED:
                cursor.execute(_copying(model, copy))
        _vary(list(Patient.unscoped.filter(measurements=None)))
        forget_jobs()
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE" if connection.vendor == "postgresql" else "SELECT 1")
        cursor.execute(
            "CHECKPOINT" if connection.vendor == "postgresql" else "PRAGMA wal_checkpoint(TRUNCATE)"
        )


def forget_jobs():
    """So that what one timing leaves owed does not run during the next."""
    Job.unscoped.update(
        done=F("requested"), urgent=False, owed_since=None, due_at=None, lease=None, leased_until=None
    )


def running():
    return Patient.unscoped.filter(treatments__state="active").order_by("id")


def _copied(stored, copy):
    return stored and hashlib.md5(f"{stored}{copy}".encode()).hexdigest()


def _copying(model, copy):
    values = {}
    for field in model._meta.fields:
        column = connection.ops.quote_name(field.column)
        if field.name in ("id", "patient_id", "subject_id") or field.related_model in COPIED:
            values[column] = f"copied({column}, {copy})"
        else:
            values[column] = f"{column} || '-{copy}'" if field.name in ("reference", "search_key") else column
    if model in (Result, AuditEntry):
        del values['"id"']
    selection = f"SELECT {', '.join(values.values())} FROM first_{model._meta.model_name}"
    return f"INSERT INTO {model._meta.db_table} ({', '.join(values)}) {selection}"


def _vary(patients):
    """Or clustering and training would have only a hundred different rows to learn from."""
    luck, measured = random.Random(len(patients)), []
    for patient in patients:
        fim, balance = luck.uniform(30, 90), luck.uniform(0, 40)
        later = min(126, 30 + 0.7 * fim + 0.4 * balance + luck.gauss(0, 6))
        taken = [("admission", "fim", fim), ("admission", "bbs", balance), ("discharge", "fim", later)]
        measured += [
            Measurement(
                clinic_id=patient.clinic_id, patient=patient, phase=phase, measure=code, value=round(value)
            )
            for phase, code, value in taken[: 3 if luck.random() < 0.8 else 2]
        ]
    assessments = list(Assessment.unscoped.filter(patient__measurements=None))
    for each in assessments:
        for name in luck.sample(sorted(each.impairment), 3):
            each.impairment[name] = min(4, max(0, each.impairment[name] + luck.choice([-1, 1])))
    Assessment.unscoped.bulk_update(assessments, ["impairment"], 200)
    Measurement.unscoped.bulk_create(measured, 2000)
