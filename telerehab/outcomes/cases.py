"""Each patient as one row of an outcome's table."""

from bisect import bisect
from collections.abc import Collection, Iterator
from typing import Any

from django.db.models import QuerySet

from telerehab.measures.stays import stays_of
from telerehab.outcomes import cognition
from telerehab.outcomes.cognition import Case
from telerehab.outcomes.models import COGNITION, Outcome
from telerehab.patients.models import Patient


def cases_of(patients: QuerySet[Patient], outcomes: Collection[Outcome]) -> dict[str, list[Case]]:
    """By outcome, for the patients who are in its cohort."""
    cases: dict[str, list[Case]] = {outcome.code: [] for outcome in outcomes}
    if COGNITION in cases:
        cases[COGNITION] = list(cognition.cases_of(patients))
    for code, case in _measured(patients, [each for each in outcomes if each.code != COGNITION]):
        cases[code].append(case)
    return cases


def _measured(patients: QuerySet[Patient], outcomes: Collection[Outcome]) -> Iterator[tuple[str, Case]]:
    for stay in stays_of(patients) if outcomes else ():
        baseline = stay.baseline
        later = {phase: stay.later(phase) for phase in {outcome.phase for outcome in outcomes}}
        for outcome in outcomes:
            row = {code: baseline.get(code) for code in outcome.predictors}
            lacks_start = outcome.change and outcome.target not in baseline
            if (
                outcome.admits(baseline)
                and not lacks_start
                and any(each is not None for each in row.values())
            ):
                yield outcome.code, Case(row, _answer(outcome, baseline, later[outcome.phase]))


def _answer(outcome: Outcome, baseline: dict[str, Any], later: dict[str, Any]) -> Any:
    if (value := later.get(outcome.target)) is None:
        return None
    if outcome.change:
        value = round(value - baseline[outcome.target], 9)  # or 0.3 less 0.1 would fall short of a cut at 0.2
    return outcome.classes[bisect(outcome.cuts, value)] if outcome.cuts else value
