"""The predictors of cognitive improvement: the PRE assessment and the first block's results."""

from collections.abc import Iterator, Sequence
from datetime import date
from statistics import fmean
from typing import NamedTuple

from django.db.models import QuerySet

from planner.profiles import FUNCTION_OF, FUNCTIONS, improved
from planner.sessions import BLOCK_LENGTH
from telerehab.patients.courses import assessed_among
from telerehab.patients.models import Assessment, Patient
from telerehab.therapy.models import Result

CLASSES = ["no", "yes"]
NAMES = {
    "difficulty": "Difficulty played",
    "score_trend": "Trend in scores",
    "difficulty_trend": "Trend in difficulty",
    **{f"pre_{function}": f"Impairment of {function} functions at PRE" for function in FUNCTIONS},
    **{f"score_{function}": f"Scores on {function} tasks" for function in FUNCTIONS},
}


class Case(NamedTuple):
    predictors: dict[str, float | str | None]
    answer: float | str | None  # None while it is still to come


def cases_of(patients: QuerySet[Patient]) -> Iterator[Case]:
    """A patient who is admitted again is both an answered case and an open one."""
    for latest_pre, pair in assessed_among(patients):
        if pair:
            pre, post = pair
            better = improved(pre.impairment, post.impairment)
            if better is not None and (block := first_block(pre, before=post.taken_on)):
                yield Case(predictors(pre, block), CLASSES[better])
        if not (pair and pair[0] == latest_pre) and (block := first_block(latest_pre)):
            yield Case(predictors(latest_pre, block), None)


def first_block(pre: Assessment, *, before: date | None = None) -> list[Result] | None:
    """The first ten sessions from the day of PRE, once they are played. History counts a day as one."""
    patient = pre.patient
    results = Result.scored_by(patient.id).filter(played_at__gte=patient.span_of(pre.taken_on)[0])
    if before:
        results = results.filter(played_at__lte=patient.span_of(before)[1])
    sessions, block = set(), []
    for result in results.select_related("item").order_by("played_at", "started_at", "uid").iterator(100):
        sessions.add(result.item.session_id if result.item else patient.date_of(result.played_at))
        if len(sessions) > BLOCK_LENGTH:
            break
        block.append(result)
    return block if len(sessions) >= BLOCK_LENGTH else None


def predictors(pre: Assessment, block: Sequence[Result]) -> dict[str, float | str | None]:
    row: dict[str, float | str | None] = {
        "age": pre.patient.age_on(pre.taken_on),
        "education_years": pre.patient.education_years,
    }
    profile = pre.profile
    for function, subfunctions in FUNCTIONS.items():
        row[f"pre_{function}"] = fmean(profile[name] for name in subfunctions)
        row[f"score_{function}"] = _mean(
            [_score(each) for each in block if FUNCTION_OF[each.task.subfunction] == function]
        )
    early, late = block[: len(block) // 2], block[len(block) // 2 :]
    row["difficulty"] = fmean(map(_height, block))
    row["score_trend"] = fmean(map(_score, late)) - fmean(map(_score, early))
    row["difficulty_trend"] = fmean(map(_height, late)) - fmean(map(_height, early))
    return row


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def _score(result: Result) -> float:
    return result.correct / result.total


def _height(result: Result) -> float:
    return result.task.height_of(result.configuration)
