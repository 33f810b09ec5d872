"""What a cluster's past says of each task: its usage and improvement scores."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from planner.profiles import FUNCTION_OF, FUNCTIONS, Ratings, change, improved

OWN_SHARE = 0.7  # of the improvement score; the other functions get the rest
PRIOR_PATIENTS = 5  # a task's own record and the cluster's count equally at this many patients


class TaskScores(NamedTuple):
    usage: int
    improvement: float


@dataclass(frozen=True)
class Course:
    """One patient's way from PRE to POST, and the tasks that they ran on it."""

    pre: Ratings
    post: Ratings
    tasks: Collection[str]


def usage_scores(executions: Mapping[str, int]) -> dict[str, int]:
    """4 for the most used quartile, down to 1. Ties share a score, and unused tasks have none."""
    used = sorted(count for count in executions.values() if count)
    return {slug: math.ceil(4 * bisect_right(used, n) / len(used)) for slug, n in executions.items() if n}


def improvement_scores(
    courses: Sequence[Course], subfunctions: Mapping[str, str], own_share: float = OWN_SHARE
) -> dict[str, float]:
    """From 0 to 4, for tasks given as slug and subfunction."""
    gains = {name: _gains(courses, name) for name in set(subfunctions.values())}
    scores = {}
    for slug, subfunction in subfunctions.items():
        ran = [slug in course.tasks for course in courses]
        own, others = (_shrunk_share(each, ran) for each in gains[subfunction])
        scores[slug] = 4 * (own_share * own + (1 - own_share) * others)
    return scores


def task_scores(
    executions: Counter[str], courses: Sequence[Course], subfunctions: Mapping[str, str], own_share: float
) -> dict[str, TaskScores]:
    usage = usage_scores(executions)
    improvement = improvement_scores(courses, subfunctions, own_share)
    return {slug: TaskScores(usage.get(slug, 0), round(improvement[slug], 3)) for slug in subfunctions}


def _gains(courses: Sequence[Course], subfunction: str) -> tuple[list[bool | None], list[bool | None]]:
    """Whether each patient improved on the subfunction, and on the other functions, where known."""
    others = FUNCTIONS.keys() - {FUNCTION_OF[subfunction]}
    changes = (change(course.pre, course.post, [subfunction]) for course in courses)
    return (
        [None if each is None else each < 0 for each in changes],
        [improved(course.pre, course.post, others) for course in courses],
    )


def _shrunk_share(gains: list[bool | None], ran: list[bool]) -> float:
    everyone = [gain for gain in gains if gain is not None]
    players = [gain for gain, played in zip(gains, ran, strict=True) if played and gain is not None]
    cluster_share = fmean(everyone) if everyone else 0
    return (sum(players) + PRIOR_PATIENTS * cluster_share) / (len(players) + PRIOR_PATIENTS)
