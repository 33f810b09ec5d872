from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Any

from planner.profiles import SUBFUNCTIONS, WORST
from telerehab.clinics.models import Clinic
from telerehab.clinics.words import SUBFUNCTION_NAMES
from telerehab.exchange.batch import Batch
from telerehab.exchange.fields import Field
from telerehab.exchange.kinds.patients import REFERENCE
from telerehab.exchange.phases import ALIASES, phase_of
from telerehab.exchange.sheet import Entry
from telerehab.measures.models import ADMISSION, DISCHARGE
from telerehab.patients.actions import record_assessment
from telerehab.patients.models import Assessment, Norm, Patient
from telerehab.patients.scoring import normalise

PHASES = {ADMISSION: "pre", DISCHARGE: "post", "pre": "pre", "post": "post"}
SUBFUNCTION = Field(
    "subfunction", "choice", choices=SUBFUNCTIONS, synonyms=[("categorisation", "categorization")]
)


def fields(clinic: Clinic) -> list[Field]:
    tests = Norm.of(clinic.id).order_by("test").values_list("test", flat=True).distinct()
    return [
        REFERENCE,
        Field("phase", "label", aliases=ALIASES, required=True),
        Field("taken_on", "day", ["date", "assessment date", "visit date"], required=True),
        *(
            Field(f"impairment.{code}", "whole", [code, str(name)])
            for code, name in SUBFUNCTION_NAMES.items()
        ),
        *(Field(f"scores.{test}", "number", [test]) for test in tests),
        SUBFUNCTION,
        Field("rating", "whole"),
        Field("test"),
        Field("score", "number"),
    ]


def columns(clinic: Clinic) -> list[str]:
    """With the tests whose norms have since been removed."""
    scored = Assessment.of(clinic.id).values_list("scores", flat=True).iterator()
    tests = {test for scores in scored for test in scores} | set(
        Norm.of(clinic.id).values_list("test", flat=True)
    )
    ratings = [f"impairment.{code}" for code in SUBFUNCTIONS]
    return ["reference", "phase", "taken_on", *ratings, *(f"scores.{test}" for test in sorted(tests))]


def save(batch: Batch, patient: Patient, entries: Iterator[Entry]) -> None:
    visits: dict[tuple[date, str], dict[str, tuple[int, Any]]] = defaultdict(dict)
    for entry in entries:
        findings = _findings(batch, entry)
        if not findings or not batch.has(entry, "phase", "taken_on"):
            continue
        if (phase := PHASES.get(phase_of(entry.values["phase"]))) is None:
            batch.refuse(entry.row, "phase", "Give pre or post, or map this value to one of them.")
            continue
        for name, (field, value) in findings.items():
            if name.startswith("impairment.") and not 0 <= value <= WORST:
                batch.refuse(entry.row, field, f"A rating is from 0 to {WORST}.")
            else:
                batch.merge(visits[entry.values["taken_on"], phase], name, value, entry.row, field)
    for day, phase in sorted(visits, key=lambda visit: (visit[0], visit[1] == "post")):
        entry = Entry.merged(visits[day, phase])
        with batch.at(entry.row):
            _record(batch, patient, phase, day, entry)


def rows(patient: Patient) -> Iterator[dict[str, Any]]:
    for each in patient.standing_assessments():
        yield {
            "phase": each.phase,
            "taken_on": each.taken_on,
            **{f"impairment.{code}": rating for code, rating in each.impairment.items()},
            **{f"scores.{test}": score for test, score in each.scores.items()},
        }


def _findings(batch: Batch, entry: Entry) -> dict[str, tuple[str, Any]]:
    """Each with the field that held it, whether the table is wide or long."""
    values = entry.values
    found = {
        name: (name, value) for name, value in values.items() if name.startswith(("impairment.", "scores."))
    }
    for group, subject, field in ("impairment", "subfunction", "rating"), ("scores", "test", "score"):
        if field in values and batch.has(entry, subject):
            found[f"{group}.{values[subject]}"] = field, values[field]
    return found


def _record(batch: Batch, patient: Patient, phase: str, day: date, entry: Entry) -> None:
    ratings, scores = entry.under("impairment"), entry.under("scores")
    last = patient.assessments.filter(phase=phase, taken_on=day).last()
    if last:  # a file with some of a visit's findings must not hide the others
        ratings, scores = {name: last.impairment[name] for name in last.rated} | ratings, last.scores | scores
    by_tests = normalise(patient, scores, day)[1]
    ratings = {name: rating for name, rating in ratings.items() if by_tests.get(name) != rating}
    old, new = last.impairment | last.scores if last else None, by_tests | ratings | scores
    if batch.report.tally_fields(entry.row, f"the {phase.upper()} of {patient.reference}", old, new):
        record_assessment(
            actor=batch.actor, patient=patient, phase=phase, taken_on=day, impairment=ratings, scores=scores
        )
