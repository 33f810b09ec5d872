from functools import cached_property, lru_cache
from typing import Self
from uuid import UUID

from django.db import models

from planner.adaptive import calibration
from planner.experience import TaskScores
from planner.mixture import Cluster, memberships
from planner.profiles import Profile
from telerehab.clinics.models import Learned


class Latest(Learned):
    """What is always used in its latest version."""

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["clinic", "number"], name="one_%(class)s_per_number")]

    @classmethod
    def latest_of(cls, clinic_id: UUID, *only: str) -> Self | None:
        versions = cls.of(clinic_id).order_by("number")
        return (versions.only(*only) if only else versions).last()


class Clustering(Latest):
    mixture = models.JSONField()
    sizes = models.JSONField()  # patients, by cluster label
    task_scores = models.JSONField()  # by cluster label, then task slug

    @cached_property
    def clusters(self) -> list[Cluster]:
        return [Cluster(**each) for each in self.mixture]

    def memberships(self, profile: Profile) -> dict[int, float]:
        return memberships(self.clusters, profile) if self.clusters else {}

    def scores_in(self, label: int) -> dict[str, TaskScores]:
        return {slug: TaskScores(*scores) for slug, scores in self.task_scores[str(label)].items()}


class Evaluation(Latest):
    findings = models.JSONField()


class Calibration(Latest):
    fitted = models.JSONField()
    results = models.PositiveIntegerField()  # that it could learn from
    last_result = models.PositiveBigIntegerField()  # the highest id when it began

    @classmethod
    def in_force(cls, clinic_id: UUID) -> calibration.Calibration:
        latest = cls.latest_of(clinic_id, "id")
        return _parsed(latest.id) if latest else calibration.Calibration()


@lru_cache(maxsize=20)
def _parsed(calibration_id: UUID) -> calibration.Calibration:
    """What was fitted never changes, so a process reads each version once."""
    row = Calibration.unscoped.get(id=calibration_id)
    return calibration.Calibration.from_json(row.fitted | {"version": row.number})
