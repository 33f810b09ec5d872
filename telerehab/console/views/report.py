from typing import Any
from uuid import UUID

from django.http import HttpResponse

from planner.profiles import FUNCTIONS, change, improved
from telerehab.clinics.words import FUNCTION_NAMES, RANGE_NAMES, RATING_NAMES, SUBFUNCTION_NAMES
from telerehab.console.desk import Desk, page
from telerehab.therapy.adherence import dose_of
from telerehab.therapy.models import Treatment


@page()
def report(desk: Desk, id: UUID) -> HttpResponse:
    treatment = desk.find(Treatment, id=id)
    (pre, post), dose = treatment.assessments(), dose_of(treatment)
    before, after = pre.impairment, post.impairment if post else {}

    def row(code: str) -> dict[str, Any]:
        return {
            "name": SUBFUNCTION_NAMES[code],
            "ratings": [
                f"{each[code]} {RATING_NAMES[each[code]]}" if code in each else None
                for each in (before, after)
            ],
            "change": change(before, after, [code]),
            "minutes": dose.minutes_by_subfunction[code],
        }

    return desk.show(
        "report",
        patient=treatment.patient,
        treatment=treatment,
        pre=pre,
        post=post,
        dose=dose,
        improved=improved(before, after),
        ranges=[(name, dose.ranges[code]) for code, name in RANGE_NAMES.items()],
        functions=[
            (FUNCTION_NAMES[function], change(before, after, codes), list(map(row, codes)))
            for function, codes in FUNCTIONS.items()
        ],
    )
