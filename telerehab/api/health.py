from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse

from telerehab.api.problems import outage
from telerehab.clinics.models import Clinic


def healthz(request: HttpRequest) -> HttpResponse:
    """Well while the database answers. Uploads need nothing else."""
    try:
        Clinic.unscoped.exists()
    except Error:
        return outage()
    return JsonResponse({"status": "ok"})
