"""Training one outcome's next model."""

import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import asdict, replace
from statistics import fmean
from typing import Any
from uuid import UUID

from predictors.cohort import CannotLearn, Cohort
from predictors.model import FORMAT
from predictors.report import Section, Table
from predictors.study import Study, study
from telerehab.outcomes import cognition
from telerehab.outcomes.cognition import Case
from telerehab.outcomes.models import COGNITION, ModelVersion, Outcome, measures_of
from telerehab.outcomes.standing import Standing

logger = logging.getLogger(__name__)

# Harari et al. 2020: the 6-minute walk at discharge, from values at admission.
PUBLISHED_WALK = 190.83, {"walk_speed": 101.72, "bbs": 1.03, "six_minute_walk": 0.54, "age": -2.21}


def digest_of(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def next_version(clinic_id: UUID, standing: Standing, cases: Sequence[Case]) -> ModelVersion | None:
    """None if nothing has changed since the latest."""
    outcome, method, latest = standing.outcome, standing.choice.method, standing.latest
    answered = [case for case in cases if case.answer is not None]
    digest = digest_of(FORMAT, method, outcome.declaration, answered)
    if latest and latest.digest == digest and not latest.failed:
        return None
    version = ModelVersion(
        clinic_id=clinic_id,
        outcome=outcome.code,
        number=latest.number + 1 if latest else 1,
        declaration=outcome.declaration,
        method=method,
        digest=digest,
        rows=len(answered),
    )
    try:
        found = study(_cohort(clinic_id, outcome, answered), method)
        _describe(version, replace(found, sections=found.sections + _comparisons(outcome, answered)))
    except CannotLearn as refusal:
        version.reason, version.patients_needed = str(refusal), refusal.patients_needed
    except Exception as error:  # one outcome's fault must not stop the others
        logger.exception("Training a model by %s failed.", method)
        version.failed = True
        version.reason = f"Training failed ({type(error).__name__}). The last good model stays in service."
    return version


def _cohort(clinic_id: UUID, outcome: Outcome, cases: Sequence[Case]) -> Cohort:
    rows, answers = [case.predictors for case in cases], [case.answer for case in cases]
    if outcome.code == COGNITION:
        return Cohort.of(rows, answers, classes=cognition.CLASSES)
    target = measures_of(clinic_id)[outcome.target]
    if classes := outcome.classes or target.levels:
        seen = [name for name in classes if name in answers]
        return Cohort.of(rows, answers, classes=seen if len(seen) > 1 else classes)
    if outcome.change:
        return Cohort.of(rows, answers)
    return Cohort.of(rows, answers, scale=target.scale, baseline=target.code)


def _describe(version: ModelVersion, found: Study) -> None:
    verdict = found.verdict
    if verdict.useful:
        version.fitted, version.format = found.model.dumps(), FORMAT
    version.useful, version.reason, version.patients_needed = (
        verdict.useful,
        verdict.reason,
        verdict.patients_needed,
    )
    version.metrics, version.validation, version.notes = found.metrics, found.validation, found.notes
    version.sections = [asdict(section) for section in found.sections]


def _comparisons(outcome: Outcome, cases: Sequence[Any]) -> list[Section]:
    intercept, slopes = PUBLISHED_WALK
    complete = [case for case in cases if all(case.predictors.get(name) is not None for name in slopes)]
    if outcome.code != "discharge_six_minute_walk" or not complete:
        return []
    error = fmean(
        abs(intercept + sum(slope * case.predictors[name] for name, slope in slopes.items()) - case.answer)
        for case in complete
    )
    text = (
        "The equation of Harari et al. 2020, tried on this clinic's patients. It comes from 50 stroke "
        "inpatients, and is never used for a patient's prediction."
    )
    return [
        Section("The published equation", text, [Table(["Patients", "MAE, m"], [(len(complete), error)])])
    ]
