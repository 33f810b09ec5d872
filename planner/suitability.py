"""The Global Suitability Score of each task for one patient, and its quartiles."""

import random
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from planner.experience import TaskScores
from planner.profiles import Profile
from planner.tasks import Task


@dataclass(frozen=True)
class Weights:
    usage: float = 1
    improvement: float = 1
    clinical: float = 0.25  # its scale is about four times the others'


@dataclass(frozen=True)
class Rated:
    task: Task
    usage: int
    improvement: float
    clinical: float
    suitability: float
    quartile: int  # 1 is the most suitable

    @property
    def reasons(self) -> dict[str, float]:
        names = ("usage", "improvement", "clinical", "suitability", "quartile")
        return {name: round(getattr(self, name), 2) for name in names}


def clinical_score(task: Task, profile: Profile) -> float:
    return sum(profile[subfunction] * rating for subfunction, rating in task.suitability.items())


def rank(
    tasks: Collection[Task],
    *,
    profile: Profile,
    scores: Mapping[str, TaskScores],
    weights: Weights,
    seed: int,
) -> list[Rated]:
    """Most suitable first. `scores` are those of the patient's cluster, by task."""

    def parts(task: Task) -> tuple[int, float, float, float]:
        usage, improvement = scores.get(task.slug, TaskScores(0, 0))
        clinical = clinical_score(task, profile)
        total = usage * weights.usage + improvement * weights.improvement + clinical * weights.clinical
        return usage, improvement, clinical, total

    # Ties are drawn by lot, or tasks early in the alphabet would be everyone's favourites.
    ordered = sorted(
        tasks, key=lambda task: (-parts(task)[-1], random.Random(f"{seed} {task.slug}").random())
    )
    return [
        Rated(task, *parts(task), quartile=4 * place // len(tasks) + 1) for place, task in enumerate(ordered)
    ]
