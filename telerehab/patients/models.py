import unicodedata
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import TYPE_CHECKING
from uuid import UUID
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from planner import profiles
from telerehab.clinics.models import ClinicRow, Credential, Record, Staff, between
from telerehab.clinics.rules import validate_limits, validate_ratings, validate_time_zone
from telerehab.clinics.words import SUBFUNCTION_NAMES

if TYPE_CHECKING:
    from telerehab.therapy.models import Treatment

EARLIEST_DATE = date(1900, 1, 1)
OLDEST = 120
MOST_EDUCATION = 40


def searchable(text: str) -> str:
    """Without case or accents."""
    return "".join(
        each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each)
    )


class Patient(Record):
    class Sex(models.TextChoices):
        FEMALE = "female", _("Female")
        MALE = "male", _("Male")
        OTHER = "other", _("Other")

    reference = models.CharField(max_length=100)
    name = models.CharField(max_length=200, blank=True)
    birth_date = models.DateField(null=True, blank=True, validators=[MinValueValidator(EARLIEST_DATE)])
    age = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=between(0, OLDEST)
    )  # at admission
    sex = models.CharField(max_length=10, choices=Sex, blank=True)
    education_years = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=between(0, MOST_EDUCATION)
    )
    search_key = models.TextField(editable=False, blank=True)  # the reference and name, as `searchable`
    diagnosis = models.CharField(max_length=200, blank=True)
    time_zone = models.CharField(max_length=64, validators=[validate_time_zone])
    limits = models.JSONField(default=list, blank=True, validators=[validate_limits])
    consents_to_learning = models.BooleanField(default=False)
    therapist = models.ForeignKey(Staff, models.SET_NULL, null=True, blank=True, related_name="patients")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["clinic", "reference"], name="one_patient_per_reference"),
            models.CheckConstraint(
                condition=models.Q(birth_date=None) | models.Q(age=None), name="born_or_aged"
            ),
        ]
        indexes = [models.Index(fields=["clinic", "created_at"], name="patients_by_admission")]

    def clean(self) -> None:
        self.search_key = searchable(f"{self.reference} {self.name}")
        if self.birth_date and self.age is not None:
            raise ValidationError({"age": "Give a birth date or an age, not both."})
        if self.birth_date and self.birth_date > self.today():
            raise ValidationError({"birth_date": "This date is in the future."})
        if self.therapist_id and not Staff.of(self.clinic_id).filter(id=self.therapist_id).exists():
            raise ValidationError({"therapist": "The clinic has no such member of staff."})

    @property
    def label(self) -> str:
        return self.name or self.reference

    @property
    def patient_id(self) -> UUID:
        """Lets the audit trail treat a patient like the rows that belong to one."""
        return self.id

    def date_of(self, moment: datetime) -> date:
        return moment.astimezone(ZoneInfo(self.time_zone)).date()

    def span_of(self, day: date) -> tuple[datetime, datetime]:
        zone = ZoneInfo(self.time_zone)
        return datetime.combine(day, time.min, zone), datetime.combine(day, time.max, zone)

    def today(self) -> date:
        return self.date_of(timezone.now())

    def require_past(self, **dates: date | None) -> None:
        for field, day in dates.items():
            if day and day > self.today() + timedelta(
                days=1
            ):  # the sender's day may be ahead of the patient's
                raise ValidationError({field: "This date is in the future."})

    @property
    def age_today(self) -> int | None:
        return self.age_on(self.today())

    def age_on(self, day: date) -> int | None:
        if (born := self.birth_date) is None:
            return self.age
        return day.year - born.year - ((day.month, day.day) < (born.month, born.day))

    @cached_property
    def latest_treatment(self) -> "Treatment | None":
        return self.treatments.order_by("created_at").last()

    def standing_assessments(self) -> list["Assessment"]:
        """A correction stands in place of what it corrects."""
        return list({(each.phase, each.taken_on): each for each in self.assessments.all()}.values())

    def latest_pre(self) -> "Assessment | None":
        return self.assessments.filter(phase=Assessment.Phase.PRE).last()


class Assessment(Record):
    class Phase(models.TextChoices):
        PRE = "pre", _("PRE")
        POST = "post", _("POST")

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="assessments")
    phase = models.CharField(max_length=4, choices=Phase)
    taken_on = models.DateField(validators=[MinValueValidator(EARLIEST_DATE)])
    impairment = models.JSONField(validators=[validate_ratings])
    rated = models.JSONField(default=list, blank=True)  # the subfunctions rated directly, and not by tests
    scores = models.JSONField(default=dict, blank=True)
    z_scores = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["taken_on", "created_at"]  # so a later entry for the same day corrects an earlier one

    @property
    def profile(self) -> profiles.Profile:
        return profiles.complete(self.impairment)

    @property
    def estimated(self) -> list[str]:
        return [name for name in profiles.SUBFUNCTIONS if name not in self.impairment]


class Norm(ClinicRow):
    """How healthy people of one age and education score on one test. The bands include their ends."""

    test = models.CharField(max_length=100)
    subfunction = models.CharField(max_length=30, choices=SUBFUNCTION_NAMES)
    age_from = models.PositiveSmallIntegerField(default=0, validators=between(0, OLDEST))
    age_to = models.PositiveSmallIntegerField(default=OLDEST, validators=between(0, OLDEST))
    education_from = models.PositiveSmallIntegerField(default=0, validators=between(0, MOST_EDUCATION))
    education_to = models.PositiveSmallIntegerField(
        default=MOST_EDUCATION, validators=between(0, MOST_EDUCATION)
    )
    mean = models.FloatField(validators=between(-1e9, 1e9))
    sd = models.FloatField(validators=between(1e-9, 1e9))
    higher_is_better = models.BooleanField(default=True)

    def clean(self) -> None:
        for band in ("age", "education"):
            if getattr(self, f"{band}_to") < getattr(self, f"{band}_from"):
                raise ValidationError({f"{band}_to": "The band ends before it begins."})

    def overlaps(self, other: "Norm") -> bool:
        ages = max(self.age_from, other.age_from) <= min(self.age_to, other.age_to)
        return ages and max(self.education_from, other.education_from) <= min(
            self.education_to, other.education_to
        )


class Device(Credential):
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="devices")

    PREFIX = "trd_"


class Pairing(Record):
    """A short code that a device can exchange for its token, once."""

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="pairings")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    device = models.ForeignKey(Device, models.CASCADE, null=True, related_name="+")  # that used it
    attempt = models.CharField(
        max_length=64, blank=True
    )  # a hash of the id with which that one may ask again


class Note(Record):
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="notes")
    author = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    text = models.TextField(validators=[MaxLengthValidator(10_000)])
