"""What the models in service say of one patient."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from uuid import UUID

from predictors.model import FORMAT, Model
from telerehab.outcomes.cases import cases_of
from telerehab.outcomes.cognition import Case
from telerehab.outcomes.models import ModelVersion, Outcome, Prediction
from telerehab.outcomes.training import digest_of
from telerehab.patients.models import Patient

MAIN_CONTRIBUTIONS = 5


def predictions_for(patient: Patient, before: Collection[Prediction]) -> Iterator[Prediction]:
    """A patient whose answer is in gets none: they may be among the model's training rows."""
    # After an upgrade of scikit-learn a stored model cannot be trusted, and the night trains it again.
    served = ModelVersion.brief(patient.clinic_id).filter(in_service=True, format=FORMAT)
    versions = {version.outcome: version for version in served}
    registry = Outcome.registry(patient.clinic_id) if versions else {}
    outcomes = [outcome for code, outcome in registry.items() if code in versions]
    unchanged = {each.digest: each for each in before}
    for code, cases in cases_of(Patient.unscoped.filter(id=patient.id), outcomes).items():
        for case in cases:
            if case.answer is None:
                digest = digest_of(versions[code].id, case)
                yield unchanged.get(digest) or _predict(patient, versions[code], case, digest)


def _predict(patient: Patient, version: ModelVersion, case: Case, digest: str) -> Prediction:
    [forecast] = _model(version.id).forecast([case.predictors], explain=True)
    measured = [
        (name, effect) for name, effect in forecast.contributions.items() if name not in forecast.missing
    ]
    return Prediction(
        clinic_id=patient.clinic_id,
        patient=patient,
        outcome=version.outcome,
        model_version=version,
        version_number=version.number,
        digest=digest,
        value=forecast.value,
        low=forecast.low,
        high=forecast.high,
        probabilities=forecast.chances,
        explains=forecast.explains or "",
        contributions=[
            {"predictor": name, "value": case.predictors[name], "effect": effect}
            for name, effect in measured[:MAIN_CONTRIBUTIONS]
            if effect
        ],
        missing=forecast.missing,
        outside_training=forecast.outside,
        uncertain=forecast.uncertain,
    )


@lru_cache(maxsize=32)
def _model(version_id: UUID) -> Model:
    return Model.loads(
        bytes(ModelVersion.unscoped.values_list("fitted", flat=True).get(id=version_id) or b"")
    )
