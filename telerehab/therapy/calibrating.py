"""When a clinic's tasks are recalibrated, and from whose results."""

from collections.abc import Iterator
from uuid import UUID

from django.db.models import Max

from planner.adaptive import fitting
from planner.difficulty import Execution
from planner.profiles import Ratings
from telerehab.catalog.models import TaskVersion, definition
from telerehab.patients.courses import assessed_among, consenting
from telerehab.therapy.history import executions_of
from telerehab.therapy.models import Calibration, Result

GROWTH = 0.02  # a young clinic learns much from each result, and its fit is quick
MOST_RESULTS = 60_000  # hundreds for each task; more would add little but time and memory


def is_outgrown(clinic_id: UUID) -> bool:
    """Ids are not in commit order, so this can be late by a few results. The night makes that good."""
    latest = Calibration.latest_of(clinic_id, "results", "last_result")
    learned, last = (latest.results, latest.last_result) if latest else (0, 0)
    return Result.of(clinic_id).filter(id__gt=last)[int(learned * GROWTH) :].exists()


def next_calibration(clinic_id: UUID, previous: Calibration | None) -> Calibration:
    last_result = Result.of(clinic_id).aggregate(last=Max("id", default=0))["last"]
    results = Result.scored(clinic_id).filter(patient__consents_to_learning=True).count()
    patients = list(_recent_patients(clinic_id))
    tasks = [definition(each) for each in TaskVersion.latest_of(clinic_id).values_list("id", flat=True)]
    return Calibration(
        clinic_id=clinic_id,
        number=previous.number + 1 if previous else 1,
        results=results,
        last_result=last_result,
        fitted=fitting.fit(patients, tasks).to_json(),
    )


def _recent_patients(clinic_id: UUID) -> Iterator[tuple[Ratings, list[Execution]]]:
    pres = [each.latest_pre for each in assessed_among(consenting(clinic_id))]
    room = MOST_RESULTS
    for pre in sorted(pres, key=lambda each: (each.taken_on, each.created_at), reverse=True):
        history = executions_of(pre)
        yield pre.impairment, history
        if (room := room - len(history)) <= 0:
            return
