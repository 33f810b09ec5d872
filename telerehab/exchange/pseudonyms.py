"""A patient's rows for research: without names, free text, true dates or ids."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Min
from django.utils.crypto import salted_hmac

from telerehab.patients.models import Patient

LEFT_OUT = {"name", "birth_date", "diagnosis", "time_zone", "void_reason"}
OLDEST_TOLD = 90  # so few are older that the age alone could name them
MOST_WEEKS = 52


def pseudonym(patient_id: UUID) -> str:
    return _keyed("reference", patient_id).hex()[:16]


def disguised(patient: Patient, rows: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """All of a patient's dates move back by the same whole weeks, which keeps intervals and weekdays."""
    shift = timedelta(weeks=1 + int.from_bytes(_keyed("shift", patient.id)) % MOST_WEEKS)

    def hidden(value: Any) -> Any:
        if isinstance(value, date):
            return value - shift if value.year > 1 else None
        return UUID(bytes=_keyed("id", value)[:16], version=4) if isinstance(value, UUID) else value

    reference = pseudonym(patient.id)
    for row in rows:
        told = {name: hidden(value) for name, value in row.items()} | {"reference": reference}
        if "age" in row and (age := patient.age_on(_admitted_on(patient))) is not None:
            told["age"] = min(age, OLDEST_TOLD)
        yield told


def _admitted_on(patient: Patient) -> date:
    """Imported history is older than its row."""
    assessed = patient.assessments.aggregate(first=Min("taken_on"))["first"]
    measured = patient.measurements.aggregate(first=Min("taken_on"))["first"]
    return min(filter(None, [assessed, measured, patient.date_of(patient.created_at)]))


def _keyed(purpose: str, value: UUID) -> bytes:
    return salted_hmac(f"pseudonyms {purpose}", value.bytes, algorithm="sha256").digest()
