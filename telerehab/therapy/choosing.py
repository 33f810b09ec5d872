"""Which tasks suit one patient, from their PRE assessment and their cluster's past."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import cached_property
from importlib.metadata import version
from typing import Any

from planner import sessions, suitability
from planner.difficulty import Policy
from planner.suitability import Rated
from planner.tasks import Task
from telerehab.catalog import models as catalog
from telerehab.catalog.models import TaskVersion, definition
from telerehab.patients.models import Assessment, Patient
from telerehab.therapy.models import Clustering, Item, Session, Treatment

RELEASE = version("telerehab")


def unsuitable_for(patient: Patient) -> set[str]:
    """The slugs of the tasks that the patient's limits rule out."""
    tasks = catalog.Task.of(patient.clinic_id).values_list("slug", "unsuitable_for") if patient.limits else []
    return {slug for slug, limits in tasks if set(limits) & set(patient.limits)}


class Chooser:
    def __init__(self, treatment: Treatment, pre: Assessment, policy: Policy) -> None:
        self.treatment, self.pre, self.policy = treatment, pre, policy
        self.unsuitable = unsuitable_for(treatment.patient)
        allowed = TaskVersion.latest_of(treatment.clinic_id).filter(task__retired=False)
        allowed = allowed.exclude(task__in=treatment.patient.exclusions.values("task"))
        allowed = allowed.exclude(task__slug__in=self.unsuitable)
        fitting = allowed.filter(minutes__lte=treatment.session_minutes)
        self.version_ids = {definition(each): each for each in fitting.values_list("id", flat=True)}

    def items_for(self, session: Session, kept: Sequence[Item] = ()) -> list[Item]:
        """New items that fill the session beside those kept. Their difficulty is still to be set."""
        ranking, sources = self._ranking
        seed = f"{self.treatment.seed + session.block.draws} {session.number}"
        minutes = session.minutes
        if session.edited and kept:  # what a therapist took out stays out, and so do its minutes
            minutes = min(minutes, sum(item.task.minutes for item in kept) + session.gap_minutes)
            gone = {item.task.slug for item in session.items.exclude(retired_at=None)}
            ranking = [rated for rated in ranking if rated.task.slug not in gone]
        drawn = sessions.fill(
            ranking,
            minutes=minutes,
            seed=seed,
            kept=[item.task for item in kept],
            avoid=self._avoided,
        )
        return [
            Item(
                clinic_id=session.clinic_id,
                session=session,
                task_version_id=self.version_ids[rated.task],
                task_reasons={"chosen_by": "planner", **rated.reasons, **sources},
            )
            for rated in drawn
        ]

    @cached_property
    def _avoided(self) -> set[Task]:
        return self.policy.to_avoid(self.version_ids)

    @cached_property
    def _ranking(self) -> tuple[list[Rated], dict[str, Any]]:
        """The ranking, and the versions of all that went into it."""
        profile, weights = self.pre.profile, self.treatment.clinic.weights
        clustering = Clustering.latest_of(self.treatment.clinic_id)
        memberships = clustering.memberships(profile) if clustering else {}
        cluster = next(iter(memberships), None)
        scores = clustering.scores_in(cluster) if clustering and cluster else {}
        ranking = suitability.rank(
            self.version_ids, profile=profile, scores=scores, weights=weights, seed=self.treatment.seed
        )
        return ranking, {
            "cluster": cluster,
            "cluster_probability": round(memberships[cluster], 3) if cluster else None,
            "clustering": clustering.number if clustering else None,
            "assessment": str(self.pre.id),
            "weights": list(astuple(weights)),
            "release": RELEASE,
        }
