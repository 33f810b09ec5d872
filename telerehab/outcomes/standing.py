"""Where each of a clinic's outcomes stands."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import OuterRef, Q

from telerehab.outcomes.models import Choice, ModelVersion, Outcome


@dataclass(frozen=True)
class Standing:
    outcome: Outcome
    choice: Choice
    latest: ModelVersion | None  # which says why, if none is served
    served: ModelVersion | None


def standings_of(clinic_id: UUID) -> dict[str, Standing]:
    choices = {each.outcome: each for each in Choice.of(clinic_id)}
    newest = ModelVersion.brief(clinic_id).filter(outcome=OuterRef("outcome")).values("number")[:1]
    versions = list(ModelVersion.brief(clinic_id).filter(Q(number=newest) | Q(in_service=True)))
    return {
        code: Standing(
            outcome,
            choices.get(code) or Choice(outcome=code),
            latest=next((each for each in versions if each.outcome == code), None),
            served=next((each for each in versions if each.outcome == code and each.in_service), None),
        )
        for code, outcome in Outcome.registry(clinic_id).items()
    }
