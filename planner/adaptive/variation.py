"""How one patient differs from what their assessment and the calibration lead us to expect.

Each source of variation is a random effect, shared by some of the patient's runs. Its spread, in
logits, starts from the value here and is then learned from the clinic's results.
"""

import itertools
from collections.abc import Iterator, Mapping

import numpy as np

from planner.adaptive.runs import Runs
from planner.tasks import Floats

# Those that make up a patient's ability.
LASTING = {
    "general_ability": 0.4,
    "function_ability": 0.3,
    "subfunction_ability": 0.35,
    "untested_ability": 0.3,
    "general_recovery": 0.4,
    "subfunction_recovery": 0.2,
    "general_drift": 0.03,  # in each sitting
    "function_drift": 0.02,
    "subfunction_drift": 0.025,
    "drift_in_a_year": 0.2,
}
# Those that belong to one day, one task or one way of playing it.
PASSING = {
    "form": 0.25,
    "function_form": 0.08,
    "spell": 0.08,  # a good or bad week
    "fatigue": 0.1,
    "knack": 0.3,
    "task_learning": 0.05,  # in each run of the task
    "strain": 0.5,  # feeling each step in difficulty more than others do
    "task_strain": 0.3,
}
NOISE = {"execution": 0.3}
PATIENT_SPREADS = LASTING | PASSING | NOISE

Patterns = Iterator[tuple[str, Floats]]


def lasting(a: Runs, b: Runs) -> Patterns:
    """Each source's covariance at unit spread, between runs whose columns broadcast against each other."""
    function, subfunction = 1.0 * (a.function == b.function), 1.0 * (a.subfunction == b.subfunction)
    recovery, sittings = a.recovery(20) * b.recovery(20), np.minimum(a.sitting, b.sitting)
    yield "general_ability", np.ones_like(function)
    yield "function_ability", function
    yield "subfunction_ability", subfunction
    yield "untested_ability", subfunction * a.untested
    yield "general_recovery", recovery
    yield "subfunction_recovery", subfunction * recovery
    yield "general_drift", sittings
    yield "function_drift", function * sittings
    yield "subfunction_drift", subfunction * sittings
    yield "drift_in_a_year", np.minimum(a.years, b.years)


def passing(a: Runs, b: Runs) -> Patterns:
    # Strain goes by declared difficulty. On learned costs it would feed on their errors, and run away.
    task, sitting, ease = 1.0 * (a.task == b.task), 1.0 * (a.sitting == b.sitting), a.ease * b.ease
    yield "form", sitting
    yield "function_form", sitting * (a.function == b.function)
    yield "spell", np.exp(np.abs(a.sitting - b.sitting) / -3)
    yield "fatigue", a.lateness * b.lateness
    yield "knack", task
    yield "task_learning", task * np.minimum(a.practice, b.practice)
    yield "strain", ease
    yield "task_strain", task * ease


def every(a: Runs, b: Runs) -> Patterns:
    return itertools.chain(lasting(a, b), passing(a, b))


def crossed(a: Runs, b: Runs) -> tuple[Runs, Runs]:
    """Shaped so that every run of `a` meets every run of `b`."""
    return a.map(lambda column: column[..., :, None]), b.map(lambda column: column[..., None, :])


def total(patterns: Patterns, spreads: Mapping[str, float]) -> Floats:
    return np.asarray(sum(spreads[name] ** 2 * pattern for name, pattern in patterns))
