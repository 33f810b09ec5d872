from functools import cached_property
from typing import Self
from uuid import UUID

from django.db import models

from planner.experience import TaskScores
from planner.mixture import Cluster, memberships
from planner.profiles import Profile
from telerehab.clinics.models import Record


class Learned(Record):
    """One numbered version of something that a worker learns from a clinic's consenting patients."""

    number = models.PositiveIntegerField()

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["clinic", "number"], name="one_%(class)s_per_number")]

    @classmethod
    def latest_of(cls, clinic_id: UUID) -> Self | None:
        return cls.of(clinic_id).order_by("number").last()


class Clustering(Learned):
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
