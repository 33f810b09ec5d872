"""How fast does `telerehab import results` run? Run `python -m benchmarks.imports [ROWS ...]`.

It uses PostgreSQL if BENCH_DATABASE_URL is set. The baseline saves the same simulated file row by row through
the ORM, in one transaction, and checks nothing. Each side is a process of its own, on an empty database.
"""

import csv
import json
import os
import random
import sys
import uuid
from datetime import UTC, datetime, timedelta

from benchmarks.speed.processes import timed
from tests.live.harness import TELEREHAB, install

RUNS_A_PATIENT = 210
LARGEST_BASELINE = 400_000
CLINIC = "Bench"


def write_files(folder, count):
    from telerehab.catalog.actions import starter_tasks

    luck, tasks, start = random.Random(1), list(starter_tasks().items()), datetime(2020, 1, 1, tzinfo=UTC)
    patients = [f"P{number}" for number in range(count // RUNS_A_PATIENT + 1)]
    (folder / "patients.csv").write_text("\n".join(["reference", *patients]))
    with (folder / "results.csv").open("w", newline="") as file:
        out = csv.writer(file)
        out.writerow("reference id task parameters correct incorrect omitted started_at finished_at".split())  # noqa: SIM905
        for number in range(count):  # in the order played, so the patients are mixed
            (slug, task), at, right = (
                luck.choice(tasks),
                start + timedelta(seconds=40 * number),
                luck.randrange(30),
            )
            setting = json.dumps({each["name"]: luck.choice(each["values"]) for each in task["parameters"]})
            told = (
                right,
                30 - right,
                luck.randrange(3),
                at.isoformat(),
                (at + timedelta(minutes=5)).isoformat(),
            )
            out.writerow([luck.choice(patients), uuid.UUID(int=luck.getrandbits(128)), slug, setting, *told])


def save_row_by_row(path):
    from django.db import transaction

    from telerehab.catalog.models import TaskVersion, definition
    from telerehab.patients.models import Patient
    from telerehab.therapy.models import Result

    patients = {each.reference: each for each in Patient.unscoped.all()}
    versions = dict(TaskVersion.unscoped.values_list("task__slug", "id"))
    with open(path, newline="") as file, transaction.atomic():  # noqa: PTH123
        for row in csv.DictReader(file):
            patient, version = patients[row["reference"]], versions[row["task"]]
            started = datetime.fromisoformat(row["started_at"])
            Result.unscoped.create(
                clinic_id=patient.clinic_id,
                patient=patient,
                uid=row["id"],
                task_version_id=version,
                configuration=definition(version).configuration_of(json.loads(row["parameters"])),
                **{name: int(row[name]) for name in ("correct", "incorrect", "omitted")},
                abandoned=False,
                attempt=1,
                started_at=started,
                finished_at=datetime.fromisoformat(row["finished_at"]),
                played_at=started,
                clock_suspect=False,
            )


def measure(count, side):
    with install(postgres_url=os.environ.get("BENCH_DATABASE_URL")) as installation:
        write_files(installation.folder, count)
        installation.create_clinic(CLINIC)
        installation.run("import", "patients", installation.folder / "patients.csv", "--clinic", CLINIC)
        path = installation.folder / "results.csv"
        command = {
            "import": [*TELEREHAB, "import", "results", path, "--clinic", CLINIC],
            "row by row": [sys.executable, "-m", "benchmarks.imports", "--baseline", path],
        }[side]
        seconds, megabytes = timed(
            command, installation.environment | {"DJANGO_SETTINGS_MODULE": "telerehab.settings"}
        )
        assert installation.query("SELECT count(*) FROM therapy_result") == [(count,)]
    print(f"{count:>9,} rows  {side:<10}  {seconds:6.1f} s  {megabytes:4.0f} MB", flush=True)


if __name__ == "__main__":
    import django

    if sys.argv[1:2] == ["--baseline"]:
        django.setup()
        save_row_by_row(sys.argv[2])
    else:
        os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
        django.setup()
        for rows in list(map(int, sys.argv[1:])) or [400_000, 4_000_000]:
            for each in ["import", "row by row"][: 1 + (rows <= LARGEST_BASELINE)]:
                measure(rows, each)
