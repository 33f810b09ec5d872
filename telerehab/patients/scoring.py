"""Finding the norm for a patient's test score."""

from collections.abc import Mapping
from datetime import date

from django.core.exceptions import ValidationError

from planner import norms
from telerehab.patients.models import MOST_EDUCATION, OLDEST, Norm, Patient

BEST_Z = 10  # far below the norm is possible, but so far above it is a slip


def normalise(
    patient: Patient, scores: Mapping[str, float], day: date
) -> tuple[dict[str, float], dict[str, int]]:
    """The z of each test, and the rating of each subfunction that they cover."""
    found = {test: _norm(patient, test, day) for test in scores}
    z_scores = {
        test: norms.z_score(scores[test], mean=norm.mean, sd=norm.sd, higher_is_better=norm.higher_is_better)
        for test, norm in found.items()
    }
    if absurd := [test for test, z in z_scores.items() if z > BEST_Z]:
        raise ValidationError(
            {"scores": f"The score for {absurd[0]!r} is over {BEST_Z} SD better than its norm. Check both."}
        )
    by_subfunction = ((found[test].subfunction, z) for test, z in z_scores.items())
    return z_scores, norms.ratings(by_subfunction, patient.clinic.cutoffs)


def _norm(patient: Patient, test: str, day: date) -> Norm:
    bands = Norm.of(patient.clinic_id).filter(test=test)
    if not bands.exists():
        raise ValidationError({"scores": f"The clinic has no norms for {test!r}."})
    for band, value, top, needed in (
        ("age", patient.age_on(day), OLDEST, "birth_date or age"),
        ("education", patient.education_years, MOST_EDUCATION, "education_years"),
    ):
        # Where the value is unknown, only a norm for everyone will do.
        low, high = (0, top) if value is None else (value, value)
        bands = bands.filter(**{f"{band}_from__lte": low, f"{band}_to__gte": high})
        if not bands.exists():
            lack = (
                f"need the patient's {needed}" if value is None else f"have no band for this patient's {band}"
            )
            raise ValidationError({"scores": f"The norms for {test!r} {lack}."})
    return bands.get()
