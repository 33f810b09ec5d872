"""A patient's profile, scores and abilities, ready to draw."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from planner import signs
from planner.adaptive.abilities import Point
from planner.difficulty import Execution
from planner.profiles import FUNCTIONS, SUBFUNCTIONS, WORST
from planner.ranges import HIGH, LOW
from predictors.report import Plot, Series
from telerehab.clinics.words import FUNCTION_NAMES, RATING_NAMES, SUBFUNCTION_NAMES
from telerehab.patients.models import Assessment
from telerehab.therapy.models import Clustering

MOST_DOTS = 500


class Rated(NamedTuple):
    name: object
    words: object
    estimated: bool
    percent: int  # of the worst
    cluster_percent: int | None


class Curve(NamedTuple):
    name: object
    line: str  # points in a box of 100 by 100
    band: str
    first: Point
    last: Point
    trained: bool


def profile_of(pre: Assessment) -> dict[str, Any]:
    clustering, profile = Clustering.latest_of(pre.clinic_id), pre.profile
    label = next(iter(clustering.memberships(profile)), None) if clustering else None
    cluster = (
        next((each for each in clustering.clusters if each.label == label), None) if clustering else None
    )
    means = dict(zip(SUBFUNCTIONS, cluster.means, strict=True)) if cluster else {}

    def rated(code: str) -> Rated:
        words, estimated = RATING_NAMES[round(profile[code])], code not in pre.impairment
        return Rated(
            SUBFUNCTION_NAMES[code],
            words,
            estimated,
            percent(profile[code]),
            percent(means[code]) if means else None,
        )

    return {
        "cluster": label,
        "cluster_size": clustering.sizes[str(label)] if clustering and cluster else 0,
        "functions": [
            (FUNCTION_NAMES[function], list(map(rated, codes))) for function, codes in FUNCTIONS.items()
        ],
    }


def percent(rating: float) -> int:
    return round(100 * rating / WORST)


def scores_plot(history: Sequence[Execution]) -> Plot | None:
    days = signs.days_of(history)
    if not days:
        return None
    first, last = _day(days[0].began), _day(days[-1].began)
    runs = [[_day(run.at), round(100 * run.correct / run.total)] for run in history[-MOST_DOTS:]]
    series = [
        Series(_("Each task"), runs, "points"),
        Series(_("Session mean"), [[_day(day.began), round(day.score)] for day in days]),
        Series(_("Therapeutic range"), [[first - 1, LOW, HIGH], [last + 1, LOW, HIGH]], "band"),
    ]
    return Plot(_("Date"), _("Score, %"), series)


def curves_of(curves: Mapping[str, Sequence[Point]], history: Sequence[Execution]) -> list[Curve]:
    trained = {run.task.subfunction for run in history}
    return [_curve(code, points, trained=code in trained) for code, points in curves.items() if points]


def _curve(code: str, points: Sequence[Point], *, trained: bool) -> Curve:
    drawn = [*points, *points] if len(points) == 1 else points

    def outline(scores: Sequence[float]) -> list[str]:
        return [
            f"{100 * place / (len(drawn) - 1):.1f},{100 - score:.1f}" for place, score in enumerate(scores)
        ]

    band = outline([each.high for each in drawn]) + outline([each.low for each in drawn])[::-1]
    line = outline([each.score for each in drawn])
    return Curve(SUBFUNCTION_NAMES[code], " ".join(line), " ".join(band), points[0], points[-1], trained)


def _day(moment: datetime) -> int:
    return timezone.localdate(moment).toordinal()
