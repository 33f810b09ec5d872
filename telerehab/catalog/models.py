from functools import lru_cache
from uuid import UUID

from django.db import models

from planner import tasks
from telerehab.catalog.parameters import validate_parameters
from telerehab.clinics.models import Record, between
from telerehab.clinics.rules import validate_limits, validate_ratings
from telerehab.clinics.words import SUBFUNCTION_NAMES


class Task(Record):
    """What stays the same while a task is edited, so that it keeps one history."""

    slug = models.SlugField(max_length=64, db_index=False)
    retired = models.BooleanField(default=False)
    unsuitable_for = models.JSONField(default=list, blank=True, validators=[validate_limits])

    class Meta:
        constraints = [models.UniqueConstraint(fields=["clinic", "slug"], name="one_task_per_slug")]


class TaskVersion(Record):
    """A task as it was declared at one time. The declaration never changes."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    is_latest = models.BooleanField(default=True)
    name = models.CharField(max_length=200)
    subfunction = models.CharField(max_length=30, choices=SUBFUNCTION_NAMES)
    minutes = models.PositiveSmallIntegerField(validators=between(1, 120))
    suitability = models.JSONField(default=dict, blank=True, validators=[validate_ratings])
    parameters = models.JSONField(default=list, blank=True, validators=[validate_parameters])

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "number"], name="one_version_per_number"),
            models.UniqueConstraint(
                fields=["task"], condition=models.Q(is_latest=True), name="one_latest_version"
            ),
        ]

    @property
    def unsuitable_for(self) -> list[str]:
        return list(self.task.unsuitable_for)

    @classmethod
    def latest_of(cls, clinic_id: UUID) -> models.QuerySet["TaskVersion"]:
        return cls.of(clinic_id).filter(is_latest=True).select_related("task")


def task_names(clinic_id: UUID) -> dict[str, str]:
    return dict(TaskVersion.latest_of(clinic_id).values_list("task__slug", "name"))


def version_ids(clinic_id: UUID) -> dict[tuple[str, int | None], UUID]:
    """By slug and number. Without a number, the latest."""
    rows = TaskVersion.of(clinic_id).order_by("number").values_list("task__slug", "number", "id")
    return {(slug, key): version_id for slug, number, version_id in rows for key in (number, None)}


@lru_cache(maxsize=2000)
def definition(version_id: UUID) -> tasks.Task:
    """A version as the planner sees it. Versions never change, so a process reads each one once."""
    version = TaskVersion.unscoped.select_related("task").get(id=version_id)
    return tasks.Task(
        slug=version.task.slug,
        version=version.number,
        subfunction=version.subfunction,
        minutes=version.minutes,
        suitability=version.suitability,
        parameters=tuple(
            tasks.Parameter(each["name"], tuple(each["values"]), tuple(each["weights"]))
            for each in version.parameters
        ),
    )


class OfTask(models.Model):
    """A row that names one configuration of one version of a task."""

    task_version = models.ForeignKey(TaskVersion, models.RESTRICT, related_name="+", db_index=False)
    configuration = models.PositiveIntegerField()

    class Meta:
        abstract = True

    @property
    def task(self) -> tasks.Task:
        return definition(self.task_version_id)

    @property
    def parameters(self) -> dict[str, tasks.Value]:
        return self.task.values_of(self.configuration)
