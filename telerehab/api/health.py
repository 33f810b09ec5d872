"""What monitoring calls."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from rest_framework.request import Request

from telerehab.api.access import IsOverseer
from telerehab.api.base import StaffView
from telerehab.api.errors import outage
from telerehab.clinics.actions import RELEARNING
from telerehab.clinics.models import AuditEntry, Clinic
from telerehab.outbox import actions as outbox
from telerehab.outbox.health import backlog
from telerehab.outbox.models import Job
from telerehab.outcomes.models import ModelVersion
from telerehab.outcomes.standing import standings_of
from telerehab.therapy.models import Calibration, Clustering


def healthz(request: HttpRequest) -> HttpResponse:
    """Well while the database answers. Uploads need nothing else."""
    try:
        Clinic.unscoped.exists()
    except Error:
        return outage()
    return JsonResponse({"status": "ok"})


class Metrics(StaffView):
    """Read from the database, so every web process gives the same."""

    permission_classes = [IsOverseer]
    schema = None

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # Prometheus asks for its own types

    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(generate_latest(_Gauges(self.clinic.id)), content_type=CONTENT_TYPE_PLAIN_0_0_4)


class _Gauges(Collector):
    def __init__(self, clinic_id: UUID) -> None:
        self.clinic_id = clinic_id

    def collect(self) -> Iterator[GaugeMetricFamily]:
        queues = backlog(outbox.unfinished(self.clinic_id))
        yield _gauge(
            "jobs_waiting", "Jobs that are owed.", "queue", {each.queue: each.waiting for each in queues}
        )
        yield _gauge(
            "jobs_parked",
            "Jobs that failed too often.",
            "queue",
            {each.queue: each.parked for each in queues},
        )
        waits = {each.queue: each.oldest_seconds for each in queues}
        yield _gauge("oldest_job_age_seconds", "The longest wait.", "queue", waits)

        first = AuditEntry.of(self.clinic_id).earliest("created_at")
        never = dict.fromkeys(map(str, RELEARNING), first.created_at)  # since the clinic was made
        ran = Job.unscoped.filter(subject=self.clinic_id, finished_at__isnull=False).values_list(
            "kind", "finished_at"
        )
        yield _gauge(
            "last_run_age_seconds", "Since a clinic-wide job last finished.", "kind", _ages(never | dict(ran))
        )

        served = dict(
            ModelVersion.brief(self.clinic_id).filter(in_service=True).values_list("outcome", "created_at")
        )
        for model in Clustering, Calibration:
            if latest := model.latest_of(self.clinic_id, "created_at"):
                served[model.__name__.lower()] = latest.created_at
        yield _gauge("model_age_seconds", "Since each model in service was fitted.", "model", _ages(served))

        failed = {
            code: int(each.latest.failed)
            for code, each in standings_of(self.clinic_id).items()
            if each.latest
        }
        yield _gauge("training_failed", "Whether an outcome's latest training failed.", "model", failed)


def _ages(times: Mapping[str, datetime | None]) -> dict[str, float]:
    return {name: (timezone.now() - time).total_seconds() for name, time in times.items() if time}


def _gauge(name: str, meaning: str, label: str, values: Mapping[Any, float]) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"telerehab_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([str(key)], value)
    return gauge
