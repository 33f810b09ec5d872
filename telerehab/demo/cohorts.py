"""Simulated cohorts for the four published outcomes.

Means and spreads follow the papers' tables where those are given. The rest, and every link between a
predictor and an outcome, is made up: all of a patient's values lean on one hidden level of health.
"""

import math
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from statistics import NormalDist
from typing import Any

from django.utils import timezone

from telerehab.clinics.audit import COMMAND
from telerehab.clinics.models import Clinic
from telerehab.measures.actions import record_measurements, record_steps
from telerehab.measures.models import ADMISSION, DISCHARGE, Measure
from telerehab.patients.actions import add_patient

WAITING = 3  # in each cohort, whose outcome is still to come
Values = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Cohort:
    prefix: str
    diagnosis: str
    size: int
    age: tuple[float, float]
    numbers: Mapping[str, tuple[float, float, float]]  # mean, SD, and correlation with health
    conditions: Mapping[str, float]  # the share who have each; they are commoner in poor health
    gaps: float = 0
    outcome: Callable[[Values, Callable[[float], float]], Values]  # from admission, and a source of luck


BODY = {"height": (172.9, 11.3, 0), "weight": (81.3, 19.9, 0)}
COHORTS = [
    Cohort(
        prefix="STR",
        diagnosis="Stroke, inpatient",
        size=50,
        age=(57.5, 14.2),
        numbers={
            **BODY,
            "fim": (55.9, 19.1, 0.85),
            "walk_speed": (0.47, 0.49, 0.92),
            "six_minute_walk": (103, 123, 0.92),
            "bbs": (20.6, 16.2, 0.9),
            "days_since_onset": (16, 9, -0.2),
        },
        conditions={"dysphagia": 0.5, "language_impairment": 0.3, "speech_impairment": 0.5},
        outcome=lambda at, luck: {
            "fim": 58 + 0.55 * at["fim"] + 0.4 * at["bbs"] - 0.24 * at["age"] + luck(9),
            "walk_speed": 0.95 * at["walk_speed"] + 0.005 * at["fim"] + luck(0.3),
            "six_minute_walk": 190
            + 130 * at["walk_speed"]
            + 0.55 * at["six_minute_walk"]
            - 2.2 * at["age"]
            + luck(80),
            "bbs": 13 + 0.55 * at["bbs"] + 0.33 * at["fim"] - 0.24 * at["age"] + luck(8),
        },
    ),
    Cohort(
        prefix="WLK",
        diagnosis="Stroke, not walking",
        size=140,
        age=(75, 11),
        numbers={
            "fac": (0.6, 0.8, 0.7),
            "barthel": (28, 20, 0.85),
            "trunk_control": (48, 33, 0.85),
            "motricity_leg": (45, 30, 0.75),
            "nihss": (8, 5, -0.75),
            "moca": (18, 6, 0.4),
            "cci": (2, 1.5, -0.3),
        },
        conditions={"dysphagia": 0.5, "bladder_catheter": 0.4, "pressure_ulcer": 0.15},
        gaps=0.08,
        outcome=lambda at, luck: {
            "fac": 2 + at["trunk_control"] / 40 + at["barthel"] / 28 - at["age"] / 45 + luck(0.9)
        },
    ),
    Cohort(
        prefix="STP",
        diagnosis="Stroke, at home",
        size=120,
        age=(63, 12),
        numbers={
            "six_minute_walk": (290, 115, 0.92),
            "walk_speed": (0.7, 0.21, 0.85),
            "fast_walk_speed": (1.0, 0.3, 0.9),
            "phq9": (4, 4, -0.2),
            "abc": (75, 17, 0.5),
            "adi_national": (38, 24, 0),
            "readiness": (3.3, 1.1, 0.3),
        },
        conditions={"walking_aid": 0.45, "orthosis": 0.25, "married": 0.5},
        outcome=lambda at, luck: {"steps": 1500 * math.exp(at["six_minute_walk"] / 310 + luck(0.42))},
    ),
    Cohort(
        prefix="PUL",
        diagnosis="After COVID-19",
        size=120,
        age=(59.7, 10.4),
        numbers={
            **BODY,
            "six_minute_walk": (156, 124, 0.8),
            "fev1": (2.34, 0.76, 0.5),
            "fvc": (2.84, 0.96, 0.5),
            "dlco_percent": (55, 19.4, 0.4),
            "pao2": (73.5, 15, 0.4),
            "cat": (26.7, 3.3, -0.4),
            "barthel": (68, 29.7, 0.7),
        },
        conditions={"ventilation": 0.25, "hypertension": 0.46, "diabetes": 0.17},
        outcome=lambda at, luck: {
            "six_minute_walk": 70 + 0.55 * at["six_minute_walk"] + 2.7 * at["dlco_percent"] + luck(50)
        },
    ),
]


def enrol(clinic: Clinic, cohort: Cohort) -> None:
    for number in range(1, cohort.size + WAITING + 1):
        _admit(clinic, cohort, number)


def _admit(clinic: Clinic, cohort: Cohort, number: int) -> None:
    reference = f"{cohort.prefix}-{number:03}"
    draw = random.Random(reference)
    admission = _admission(cohort, draw)
    age = round(min(95, max(20, draw.gauss(*cohort.age))))
    later = cohort.outcome(admission | {"age": age}, lambda spread: draw.gauss(0, spread))
    patient = add_patient(
        actor=COMMAND,
        clinic=clinic,
        reference=reference,
        age=age,
        sex=draw.choice(["female", "male"]),
        diagnosis=cohort.diagnosis,
        consents_to_learning=True,
    )
    waits = number > cohort.size
    day = timezone.now().date() - timedelta(days=3 if waits else 40 + 3 * (cohort.size - number))
    entries = [
        {"measure": code, "phase": ADMISSION, "taken_on": day, "value": value}
        for code, value in admission.items()
        if code == "fac" or draw.random() >= cohort.gaps
    ]
    if (steps := later.pop("steps", None)) and not waits:
        days = [
            {"date": day + timedelta(days=14 + each), "steps": round(steps * draw.uniform(0.7, 1.3))}
            for each in range(7)
        ]
        record_steps(actor=COMMAND, patient=patient, entries=days)
    entries += [
        {
            "measure": code,
            "phase": DISCHARGE,
            "taken_on": day + timedelta(days=28),
            "value": _on_scale(code, value),
        }
        for code, value in later.items()
        if not waits
    ]
    record_measurements(actor=COMMAND, patient=patient, entries=entries)


def _admission(cohort: Cohort, draw: random.Random) -> Values:
    health = draw.gauss(0, 1)

    def leaning(correlation: float) -> float:
        return correlation * health + math.sqrt(1 - correlation**2) * draw.gauss(0, 1)

    numbers = {
        code: _on_scale(code, mean + sd * leaning(r)) for code, (mean, sd, r) in cohort.numbers.items()
    }
    return numbers | {
        code: "yes" if NormalDist().cdf(leaning(0.4)) < share else "no"
        for code, share in cohort.conditions.items()
    }


def _on_scale(code: str, value: float) -> float:
    measure = Measure.built_in()[code]
    low, high = measure.scale or (value, value)
    return round(min(high, max(low, value)), 2 if measure.unit in ("m/s", "L") else 0)
