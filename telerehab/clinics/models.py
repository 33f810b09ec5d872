import secrets
import uuid
from datetime import date
from typing import Any, ClassVar, NamedTuple, NoReturn, Self
from zoneinfo import ZoneInfo

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from planner import experience, norms
from planner.suitability import Weights
from telerehab.clinics.rules import validate_time_zone


def between(low: Any, high: Any) -> list[Any]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def default_cutoffs() -> list[float]:
    return list(norms.CUTOFFS)


def validate_cutoffs(cutoffs: list[float]) -> None:
    if len(cutoffs) != len(norms.CUTOFFS) or cutoffs != sorted(set(cutoffs), reverse=True):
        raise ValidationError("Give four z-scores, each lower than the last.")


class Clinic(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=200, unique=True)
    time_zone = models.CharField(max_length=64, default="UTC", validators=[validate_time_zone])
    cutoffs = models.JSONField(default=default_cutoffs, validators=[validate_cutoffs])
    usage_weight = models.FloatField(default=Weights.usage, validators=between(0, 100))
    improvement_weight = models.FloatField(default=Weights.improvement, validators=between(0, 100))
    clinical_weight = models.FloatField(default=Weights.clinical, validators=between(0, 100))
    own_subfunction_share = models.FloatField(default=experience.OWN_SHARE, validators=between(0, 1))
    requires_two_factor = models.BooleanField(default=False)

    pseudonym_key = models.CharField(max_length=64, default=secrets.token_hex, editable=False)
    withdrawals = models.PositiveIntegerField(default=0, editable=False)  # of consent, so far
    last_night = models.DateField(editable=False)  # the latest whose jobs were requested

    unscoped = models.Manager["Clinic"]()

    @property
    def weights(self) -> Weights:
        return Weights(self.usage_weight, self.improvement_weight, self.clinical_weight)

    def tonight(self) -> date:
        """The date of the latest night to have begun. Nights begin at 02:00 on the clinic's clock."""
        now = timezone.localtime(timezone=ZoneInfo(self.time_zone))
        return date.fromordinal(now.toordinal() - (now.hour < 2))


class ClinicRow(models.Model):
    """A row that belongs to a clinic. There is no `objects`: a query names a clinic, or says `unscoped`."""

    clinic = models.ForeignKey(Clinic, models.CASCADE, related_name="+", editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    unscoped: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True

    @classmethod
    def of(cls, clinic_id: uuid.UUID) -> models.QuerySet[Self]:
        return cls.unscoped.filter(clinic_id=clinic_id)


class Record(ClinicRow):
    """A clinic's row that is known outside by its id."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)

    class Meta:
        abstract = True


class Learned(Record):
    """One numbered version of something that a worker learns from a clinic's consenting patients."""

    number = models.PositiveIntegerField()
    withdrawals = models.PositiveIntegerField(default=0)  # the clinic's count before its data were read

    class Meta:
        abstract = True

    @classmethod
    def keep_only(cls, current: "Learned | None", clinic: Clinic, **among: Any) -> bool:
        """Deletes any version but `current` that may hold a patient who has withdrawn since, and says so."""
        stale = cls.of(clinic.id).filter(withdrawals__lt=clinic.withdrawals, **among)
        if current:
            stale.filter(id=current.id).update(withdrawals=clinic.withdrawals)
        return bool(stale.only("id").delete()[0])


class FactQuerySet(models.QuerySet[Any]):
    def update(self, **changes: Any) -> NoReturn:
        raise TypeError(f"A {self.model.__name__} never changes.")


class Fact(ClinicRow):
    """A row that is added and never changed."""

    # The database's check would lock the clinic's one row for each of millions. No clinic is ever deleted.
    clinic = models.ForeignKey(
        Clinic, models.CASCADE, related_name="+", editable=False, db_constraint=False, db_index=False
    )

    unscoped: ClassVar[models.Manager[Self]] = models.Manager.from_queryset(FactQuerySet)()

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        options["force_insert"] = True
        super().save(**options)


class Actor(NamedTuple):
    """Who does something, for the audit trail."""

    kind: str
    id: uuid.UUID | None = None


class Staff(Record, AbstractBaseUser):
    class Role(models.TextChoices):
        ADMINISTRATOR = "administrator", _("Administrator")  # may also treat
        THERAPIST = "therapist", _("Therapist")
        IT = "it", _("IT")  # keeps it running, and sees no clinical data

    TREATING = (Role.ADMINISTRATOR, Role.THERAPIST)
    OVERSEEING = (Role.ADMINISTRATOR, Role.IT)

    email = models.EmailField(unique=True)
    name = models.CharField(max_length=200, blank=True)
    role = models.CharField(max_length=20, choices=Role, default=Role.THERAPIST)
    is_active = models.BooleanField(default=True)
    sign_outs = models.PositiveIntegerField(default=0, editable=False)  # everywhere at once, so far

    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()  # only for django-allauth, which asks for it
    unscoped: ClassVar[BaseUserManager[Self]] = BaseUserManager()

    USERNAME_FIELD = "email"

    def __str__(self) -> str:
        return self.name or self.email

    def get_session_auth_hash(self) -> str:
        return f"{super().get_session_auth_hash()}-{self.sign_outs}"

    @property
    def actor(self) -> Actor:
        return Actor("staff", self.id)

    @property
    def treats(self) -> bool:
        return self.role in self.TREATING

    @property
    def administers(self) -> bool:
        return self.role == self.Role.ADMINISTRATOR

    def revocable_tokens(self) -> models.QuerySet["StaffToken"]:
        return StaffToken.of(self.clinic_id) if self.administers else self.tokens.all()


class Credential(Record):
    """Stands for a token. Only its hash is stored."""

    name = models.CharField(max_length=200)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    revoked_at = models.DateTimeField(null=True, blank=True, editable=False)

    PREFIX: ClassVar[str]

    class Meta:
        abstract = True


class StaffToken(Credential):
    staff = models.ForeignKey(Staff, models.CASCADE, related_name="tokens")

    PREFIX = "trs_"


class AuditEntry(Fact):
    """Who did what to which row. It holds ids and field names, never what a patient's fields said."""

    actor_kind = models.CharField(max_length=10)
    actor_id = models.UUIDField(null=True)
    action = models.CharField(max_length=50)
    subject_id = models.UUIDField()
    patient_id = models.UUIDField(null=True, db_index=True)
    detail = models.JSONField(default=dict)

    class Meta:
        indexes = [models.Index(fields=["clinic", "created_at", "id"], name="audit_in_order")]
