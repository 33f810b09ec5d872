"""A patient's rows for research: without names, free text, true dates or ids."""

import hmac
import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Min

from telerehab.clinics.models import Clinic
from telerehab.patients.models import Patient

LEFT_OUT = {
    "name",
    "birth_date",
    "diagnosis",
    "time_zone",
    "void_reason",
    "predicted_at",
}  # a retraining's date is known
USUAL_PHASE = re.compile(
    r"admission|discharge|pre|post|follow_?up|(day|week|month|year|visit|[dwmyvt])_?\d{1,3}"
)
OLDEST_TOLD = 90  # so few are older that the age alone could name them
MOST_WEEKS = 52


def pseudonym(clinic: Clinic, patient_id: UUID) -> str:
    return _keyed(clinic, "reference", patient_id).hex()[:16]


def disguised(clinic: Clinic, patient: Patient, rows: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """All of a patient's dates move back by the same whole weeks, which keeps intervals and weekdays."""
    shift = timedelta(weeks=1 + int.from_bytes(_keyed(clinic, "shift", patient.id)) % MOST_WEEKS)

    def hidden(value: Any) -> Any:
        if isinstance(value, date):
            return value - shift if value.year > 1 else None
        return UUID(bytes=_keyed(clinic, "id", value)[:16], version=4) if isinstance(value, UUID) else value

    reference = pseudonym(clinic, patient.id)
    for row in rows:
        told = {name: hidden(value) for name, value in row.items()} | {"reference": reference}
        if "phase" in row and not USUAL_PHASE.fullmatch(row["phase"]):  # it may hold a name or a date
            told["phase"] = "phase_" + _keyed(clinic, "phase", row["phase"]).hex()[:8]
        if "age" in row and (age := patient.age_on(_admitted_on(patient))) is not None:
            told["age"] = min(age, OLDEST_TOLD)
        yield told


def _admitted_on(patient: Patient) -> date:
    """Imported history is older than its row."""
    assessed = patient.assessments.aggregate(first=Min("taken_on"))["first"]
    measured = patient.measurements.aggregate(first=Min("taken_on"))["first"]
    return min(filter(None, [assessed, measured, patient.date_of(patient.created_at)]))


def _keyed(clinic: Clinic, purpose: str, value: object) -> bytes:
    return hmac.digest(clinic.pseudonym_key.encode(), f"{purpose} {value}".encode(), "sha256")
