"""Measures that are worked out from others, or from the patient's own record."""

from collections.abc import Callable, Mapping
from typing import Any

from telerehab.measures.models import MOST_STEPS, Measure
from telerehab.patients.models import MOST_EDUCATION, OLDEST, Patient

Known = Mapping[str, Any]  # by code; what was not measured is absent


def predicted_walk(sex: str, *, height: float, age: float, weight: float) -> float | None:
    """A healthy person's 6-minute walk in metres (Enright and Sherrill 1998). Height is in cm."""
    if sex == Patient.Sex.MALE:
        return 7.57 * height - 5.02 * age - 1.76 * weight - 309
    return 2.11 * height - 5.78 * age - 2.29 * weight + 667 if sex == Patient.Sex.FEMALE else None


def _walk_percent(known: Known) -> float | None:
    usual = predicted_walk(known["sex"], height=known["height"], age=known["age"], weight=known["weight"])
    return 100 * known["six_minute_walk"] / usual if usual and usual > 0 else None


def _walks_independently(known: Known) -> str:
    independent = known["fac"] >= 4 if "fac" in known else known["barthel_walking"] == 15
    return "yes" if independent else "no"


def _percent_of_maximum(first: str, otherwise: str) -> Callable[[Known], Any]:
    def percent(known: Known) -> Any:
        code = first if first in known else otherwise
        return 100 * known[code] / Measure.built_in()[code].high

    return percent


# A formula that lacks an input raises KeyError, and gives nothing.
FORMULAS: dict[str, Callable[[Known], Any]] = {
    "bmi": lambda known: known["weight"] / (known["height"] / 100) ** 2,
    "speed_modulation": lambda known: known["fast_walk_speed"] - known["walk_speed"],
    "six_minute_walk_percent": _walk_percent,
    "walks_independently": _walks_independently,
    "leg_motor_percent": _percent_of_maximum("motricity_leg", "fugl_meyer_leg"),
    "comorbidity_percent": _percent_of_maximum("cci", "cirs"),
}
DERIVED = {
    each.code: each
    for each in [
        Measure(code="age", name="Age", unit="a", low=0, high=OLDEST),
        Measure(code="sex", name="Sex", levels=Patient.Sex.values),
        Measure(code="education_years", name="Years of education", low=0, high=MOST_EDUCATION),
        Measure(code="daily_steps", name="Steps a day", low=0, high=MOST_STEPS),
        Measure(code="speed_modulation", name="Fastest less usual walk speed", unit="m/s", low=-4, high=5),
        Measure(
            code="six_minute_walk_percent", name="6-minute walk, of predicted", unit="%", low=0, high=300
        ),
        Measure(code="walks_independently", name="Walks independently", levels=["no", "yes"]),
        Measure(code="leg_motor_percent", name="Leg movement, of maximum", unit="%", low=0, high=100),
        Measure(code="comorbidity_percent", name="Comorbidity, of maximum", unit="%", low=0, high=100),
    ]
}


def with_derived(measured: Known, standing: Known) -> dict[str, Any]:
    """`standing` holds what a formula may take from admission, such as height."""
    known, values = {**standing, **measured}, dict(measured)
    for code, formula in FORMULAS.items():
        try:
            value = measured[code] if code in measured else formula(known)
        except KeyError:
            continue
        if value is not None:
            values[code] = value
    return values
