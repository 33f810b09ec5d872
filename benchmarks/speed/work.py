"""Workers' jobs, the wait for a plan, and the commands."""

import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.speed import clinic
from benchmarks.speed.calls import device_of
from benchmarks.speed.processes import peak_of, timed, web, worker
from telerehab.clinics.models import Clinic
from telerehab.outbox import actions as outbox
from telerehab.outbox.models import ROUTES, Job, Kind
from telerehab.outbox.wake import wake
from telerehab.outcomes.models import ModelVersion
from tests.driver import run_of
from tests.live.harness import TELEREHAB
from tests.live.waiting import wait_for

HOUR = 3600
QUEUED_REPLANS = 300


def jobs(repeats):
    """Each in a real worker of its own, from its claim to its end."""
    clinic_id = Clinic.unscoped.get().id
    for kind in Kind.RECLUSTER, Kind.RECALIBRATE, Kind.EVALUATE, Kind.RETRAIN:
        job = Job.unscoped.filter(kind=kind)
        with worker(queue := ROUTES[kind].queue.value) as process:
            outbox.request(kind, clinic_id)
            wait_for(lambda: wake(queue) or job.exclude(lease=None, owed_since__isnull=False), "the claim")  # noqa: B023
            began = time.perf_counter()
            wait_for(job.filter(owed_since=None).exists, "the job", HOUR)
            yield f"job {kind}", time.perf_counter() - began, "s"
            yield f"job {kind}", peak_of(process), "MB"
        clinic.forget_jobs()


def planning(repeats):
    patients = list(clinic.running()[:QUEUED_REPLANS])
    devices = [device_of(each) for each in patients[: repeats + 1]]
    with web() as client, worker("planning"):

        def next_session(device):
            while not (reply := client.get("/api/v1/me/sessions/next", headers=device).json())["up_to_date"]:
                time.sleep(0.01)
            return reply["session"]

        def wait_for_plan(device):
            runs = list(map(run_of, next_session(device)["items"]))
            began = time.perf_counter()
            client.post("/api/v1/me/results", json=runs, headers=device).raise_for_status()
            next_session(device)
            return 1000 * (time.perf_counter() - began)

        wait_for_plan(devices[0])
        yield "upload to up-to-date plan", median(map(wait_for_plan, devices[1:])), "ms"
        ModelVersion.unscoped.update(digest="")  # so that it trains again
        with worker("training"):
            outbox.request(Kind.RETRAIN, patients[0].clinic_id)
            training = Job.unscoped.filter(kind=Kind.RETRAIN).exclude(lease=None)
            wait_for(training.exists, "the training")
            waits = [wait_for_plan(device) for device in devices[1:] if training.exists()]
        yield "upload to up-to-date plan while retraining", median(waits), "ms"
    clinic.forget_jobs()
    if len(patients) == QUEUED_REPLANS:
        for count in 1, 2:
            yield (
                f"replans by {count} worker{'s' * (count > 1)}",
                _replans_a_second(patients[count - 1 :: 2], count),
                "a second",
            )


def _replans_a_second(patients, workers):
    """On a queue that was filled beforehand, with no web server. The first fifth warms the workers up."""
    owed = Job.unscoped.filter(kind=Kind.REPLAN, owed_since__isnull=False)
    outbox.request_in_background(Kind.REPLAN, patients[0].clinic_id, [each.id for each in patients])
    with ExitStack() as stack:
        for _ in range(workers):
            stack.enter_context(worker("planning"))
        wait_for(lambda: wake("planning") or owed.count() < 0.8 * len(patients), "the workers", HOUR)
        left, began = owed.count(), time.perf_counter()
        while owed.exists():
            time.sleep(0.1)
        rate = left / (time.perf_counter() - began)
    clinic.forget_jobs()
    return rate


def commands(repeats):
    name = Clinic.unscoped.get().name
    with TemporaryDirectory() as folder:
        results, patients = Path(folder, "results.csv"), Path(folder, "patients.xlsx")
        for label, arguments in {
            "export results": ["export", "results", results, "--clinic", name],
            "export patients to xlsx": ["export", "patients", patients, "--clinic", name],
            "import the same patients again": ["import", "patients", patients, "--clinic", name],
            "backup": ["backup", Path(folder, "backup.zip")],
        }.items():
            seconds, megabytes = timed([*TELEREHAB, *arguments])
            yield f"command {label}", seconds, "s"
            yield f"command {label}", megabytes, "MB"
