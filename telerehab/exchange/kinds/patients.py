from collections.abc import Iterable, Iterator
from typing import Any

from django.core.exceptions import ValidationError

from telerehab.clinics.models import AuditEntry, Clinic, Staff
from telerehab.clinics.words import Limit
from telerehab.exchange.batch import Batch
from telerehab.exchange.fields import Field
from telerehab.exchange.sheet import Entry
from telerehab.patients.actions import add_patient, change_patient
from telerehab.patients.models import Patient
from telerehab.tables.cells import is_blank

REFERENCE = Field(
    "reference",
    required=True,
    aliases=["patient", "patient id", "record id", "subject id", "participant id", "mrn"],
)
SEXES = [("f", "female"), ("woman", "female"), ("m", "male"), ("man", "male")]
DETAILS = [
    Field("name", aliases=["patient name", "full name"]),
    Field("birth_date", "day", ["date of birth", "dob"]),
    Field("age", "years"),
    Field("sex", "choice", ["gender"], choices=Patient.Sex.values, synonyms=SEXES),
    Field("education_years", "years", ["years of education"]),
    Field("diagnosis", "label"),
    Field("time_zone", "label"),
    Field("limits", "words", choices=Limit.values),
    *(Field(f"limits.{limit}", "flag", [limit]) for limit in Limit.values),
    Field("consents_to_learning", "flag"),
    Field("therapist", "label"),
]
NAMES = {field.name for field in DETAILS}
COLUMNS = [
    "reference", "name", "birth_date", "age", "sex", "education_years", "diagnosis", "time_zone", "limits",
    "consents_to_learning",
]  # fmt: skip


def fields(clinic: Clinic) -> list[Field]:
    return [REFERENCE, *DETAILS]


def save(batch: Batch, reference: str, entries: Iterator[Entry]) -> None:
    """A blank or a constant leaves a known patient's value as it is."""
    if (entry := merged(batch, entries)) is None:
        return
    patient = Patient.of(batch.clinic.id).filter(reference=reference).first()
    if patient is None:
        batch.report.counts["added"] += bool(create(batch, reference, entry))
        return
    own = {name: value for name, value in entry.values.items() if name not in batch.sheet.constants}
    with batch.at(entry.row):
        details = _details(batch, Entry(entry.row, own), patient)
        changes = {name: value for name, value in details.items() if getattr(patient, name) != value}
        if changes.get("consents_to_learning") and _has_withdrawn(patient):
            cause = "This patient has withdrawn consent. A file cannot give it again."
            raise ValidationError({"consents_to_learning": cause})
        before = {name: getattr(patient, name) for name in changes}
        if batch.report.tally_fields(entry.row, f"patient {reference}", before, changes):
            change_patient(actor=batch.actor, patient=patient, **changes)


def create(batch: Batch, reference: str, entry: Entry) -> Patient | None:
    with batch.at(entry.row):
        if twin := batch.shared(_references).get(reference.casefold().removesuffix(".0")):
            raise ValidationError(
                {"reference": f"The clinic has a patient {twin}. Spell it so, if it is they."}
            )
        details = _details(batch, entry, Patient())
        return add_patient(actor=batch.actor, clinic=batch.clinic, reference=reference, **details)
    return None


def rows(patient: Patient) -> Iterator[dict[str, Any]]:
    yield {name: getattr(patient, name) for name in COLUMNS} | {"limits": "; ".join(patient.limits)}


def merged(batch: Batch, entries: Iterable[Entry]) -> Entry | None:
    """REDCap spreads a patient over a row for each event."""
    known: dict[str, tuple[int, Any]] = {}
    for entry in entries:
        for name, value in entry.values.items():
            if name.startswith("limits.") and name in known:  # an unticked box may be a form never opened
                known[name] = entry.row, value or known[name][1]
            elif name in NAMES or name == "reference":
                batch.merge(known, name, value, entry.row, name)
    return Entry.merged(known) if known else None


def _details(batch: Batch, entry: Entry, patient: Patient) -> dict[str, Any]:
    details = {name: value for name, value in entry.values.items() if name in NAMES and "." not in name}
    if patient.name and is_blank(details.get("name", "")):  # for a new patient, NA may be their initials
        details.pop("name", None)
    if "birth_date" in details:
        details["age"] = None
    elif patient.birth_date:
        details.pop("age", None)
    if (ticks := entry.under("limits")) or "limits" in details:
        held = dict.fromkeys(details.get("limits", patient.limits), True) | ticks
        limits = sorted(limit for limit, holds in held.items() if holds)
        details["limits"] = patient.limits if limits == sorted(patient.limits) else limits
    if email := details.get("therapist"):
        staff = Staff.of(batch.clinic.id).filter(email=email.lower(), role__in=Staff.TREATING)
        if (therapist := staff.first()) is None:
            raise ValidationError({"therapist": "Give the email address of one of the clinic's therapists."})
        details["therapist"] = therapist
    return details


def _has_withdrawn(patient: Patient) -> bool:
    return AuditEntry.of(patient.clinic_id).filter(patient_id=patient.id, action="consent.withdrawn").exists()


def _references(batch: Batch) -> dict[str, str]:
    return {each.casefold(): each for each in Patient.of(batch.clinic.id).values_list("reference", flat=True)}
