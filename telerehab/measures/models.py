from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator, RegexValidator
from django.db import models

from telerehab.clinics.models import ClinicRow, Record, between
from telerehab.clinics.registry import Registered, validate_code
from telerehab.patients.models import EARLIEST_DATE, Patient

ADMISSION, DISCHARGE = "admission", "discharge"  # a clinic may name further phases as it likes
MOST_LEVELS = 30
MOST_STEPS = 150_000


def validate_levels(levels: list[str]) -> None:
    distinct = {level.casefold() for level in levels}
    if len(distinct) != len(levels) or len(levels) == 1 or len(levels) > MOST_LEVELS:
        raise ValidationError(f"Give from 2 to {MOST_LEVELS} different levels.")


class Measure(Registered):
    """A number with a range, or a category with levels."""

    unit = models.CharField(max_length=30, blank=True)
    low = models.FloatField(null=True, blank=True, validators=between(-1e9, 1e9))
    high = models.FloatField(null=True, blank=True, validators=between(-1e9, 1e9))
    levels = models.JSONField(default=list, blank=True, validators=[validate_levels])
    loinc = models.CharField(
        max_length=10, blank=True, validators=[RegexValidator(r"\A\d+-\d\Z", "Give a code such as 64098-7.")]
    )

    def clean(self) -> None:
        if self.levels and (self.low, self.high) != (None, None):
            raise ValidationError({"levels": "Give levels or a range, not both."})
        if not self.levels and (self.low is None or self.high is None or self.low >= self.high):
            raise ValidationError({"high": "Give a range from low to high, or else levels."})

    @property
    def scale(self) -> tuple[float, float] | None:
        return None if self.low is None or self.high is None else (self.low, self.high)

    @property
    def plain_unit(self) -> str:
        """As a person writes it: UCUM's annotations and brackets are left out."""
        return "" if self.unit.startswith("{") else self.unit.translate(str.maketrans("", "", "[]"))

    def accept(self, value: object) -> float | str:
        """The value as it is stored. Raises ValidationError."""
        if self.scale is None:
            for level in self.levels:
                if str(value).strip().casefold() == level.casefold():
                    return str(level)
            raise ValidationError(f"{self.code} must be one of: {', '.join(self.levels)}.")
        low, high = self.scale
        if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
            span = f"{low:g} to {high:g} {self.plain_unit}".strip()
            raise ValidationError(f"{self.code} must be a number from {span}.")
        return float(value)


class Measurement(Record):
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="measurements", db_index=False)
    measure = models.CharField(max_length=50)
    phase = models.CharField(max_length=50, validators=[validate_code])
    taken_on = models.DateField(null=True, blank=True, validators=[MinValueValidator(EARLIEST_DATE)])
    value = models.JSONField()  # a number or a level

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["patient", "measure", "phase", "taken_on"], name="one_measurement_per_day"
            ),
            models.UniqueConstraint(
                fields=["patient", "measure", "phase"],
                condition=models.Q(taken_on=None),
                name="one_undated_measurement",
            ),
        ]


class StepDay(ClinicRow):
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="step_days", db_index=False)
    date = models.DateField(validators=[MinValueValidator(EARLIEST_DATE)])
    steps = models.PositiveIntegerField(validators=between(0, MOST_STEPS))
    worn = models.BooleanField()  # a day without the counter is not a day without steps
    corrected = models.BooleanField(default=False)  # by staff

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient", "date"], name="one_step_count_per_day")]
