"""Simulated patients, for the demo. The numbers are invented and describe no real person or cohort.

A patient has a true impairment in each subfunction, on the scale of the ratings but continuous.
Ratings and scores are noisy views of it, and it shrinks with practice at the patient's own pace.
"""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from planner.profiles import FUNCTION_OF, FUNCTIONS, SUBFUNCTIONS, WORST, Profile
from planner.tasks import Task

# Typical impairment of attention, memory and executive function.
KINDS = {
    "mild": (1.1, 1.0, 0.9),
    "amnesic": (1.2, 3.2, 1.3),
    "dysexecutive": (2.3, 1.2, 3.0),
    "severe": (3.3, 3.3, 3.2),
}
RATING_NOISE = 0.2
UNTESTED_SHARE = 0.06
HALFWAY_SESSIONS = 6  # half of the recovery to come is made in this many sessions


class Counts(NamedTuple):
    correct: int
    incorrect: int
    omitted: int


@dataclass(frozen=True)
class SimulatedPatient:
    seed: str
    kind: str
    age: int
    sex: str
    education_years: int
    impairment: Profile
    pace: float  # the points of impairment that they will recover in the end

    def impairment_after(self, sessions: int) -> Profile:
        recovered = self.pace * (1 - 0.5 ** (sessions / HALFWAY_SESSIONS))
        return {name: max(0, start - recovered) for name, start in self.impairment.items()}

    def ratings_after(self, sessions: int) -> dict[str, int]:
        """An assessment: PRE after no sessions, POST after the last."""
        draw = random.Random(f"{self.seed} assessment {sessions}")
        untested = {name for name in SUBFUNCTIONS if draw.random() < UNTESTED_SHARE}
        return {
            name: min(WORST, max(0, round(draw.gauss(level, RATING_NOISE))))
            for name, level in self.impairment_after(sessions).items()
            if name not in untested
        }

    def play(
        self, task: Task, configuration: int, *, session: int, attempt: int = 1, setback: float = 0
    ) -> Counts:
        """One run. `setback` is extra impairment on the day, as from an illness."""
        draw = random.Random(f"{self.seed} {session} {task.slug} {attempt}")
        form = random.Random(f"{self.seed} form {session}").gauss(0, 0.2)
        impairment = _demand(task, self.impairment_after(session - 1)) + setback
        # Those who will recover most also take to the tasks fastest, which is what early results reveal.
        ability = 4 - 0.8 * impairment + 0.6 * self.pace + form + draw.gauss(0, 0.2)
        chance = 1 / (1 + math.exp(_difficulty(task, configuration) - ability))
        trials = draw.randint(20, 30)
        outcomes = draw.choices(Counts._fields, [chance, 0.7 * (1 - chance), 0.3 * (1 - chance)], k=trials)
        return Counts(*map(outcomes.count, Counts._fields))


def simulate_patient(seed: str) -> SimulatedPatient:
    draw = random.Random(seed)
    kind = draw.choice(list(KINDS))
    typical = {name: draw.gauss(level, 0.2) for name, level in zip(FUNCTIONS, KINDS[kind], strict=True)}
    age = round(draw.triangular(18, 85, 55))
    return SimulatedPatient(
        seed=seed,
        kind=kind,
        age=age,
        sex=draw.choice(["female", "male"]),
        education_years=draw.randint(6, min(18, age - 6)),
        impairment={name: max(0, draw.gauss(typical[FUNCTION_OF[name]], 0.35)) for name in SUBFUNCTIONS},
        pace=draw.gauss(0.35 - 0.008 * (age - 50), 0.6),
    )


def _demand(task: Task, impairment: Mapping[str, float]) -> float:
    """The patient's impairment in what the task calls on, its own subfunction above all."""
    shares = {**task.suitability, task.subfunction: 8}
    return sum(share * impairment[name] for name, share in shares.items()) / sum(shares.values())


def _difficulty(task: Task, configuration: int) -> float:
    """In log odds. Tasks differ in ways that their declared weights do not tell, the same for everyone."""
    draw = random.Random(task.slug)
    easiest, span = draw.gauss(-0.5, 0.3), draw.uniform(3, 4.5)
    return easiest + span * task.height_of(configuration)
