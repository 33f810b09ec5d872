"""Simulated clinics, each awkward in its own way. Abilities and costs are in logits, or their like."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from planner.tasks import Floats


def ramp(margin: Floats) -> Floats:
    """A straight line between hard limits. Lapses cost even the ablest 7%."""
    return np.clip(0.55 + 0.17 * margin, 0.03, 0.93)


def cliff(margin: Floats) -> Floats:
    """Scores collapse once a task is too hard, and creep up when it is easy."""
    return 0.97 * np.exp(-np.exp(-np.clip(margin, -5, None)))


@dataclass(frozen=True)
class World:
    name: str
    patients: int = 20
    sessions: int = 22
    runs: int = 6  # in a session

    tasks: int = 18
    trials: tuple[int, ...] = (20, 30, 40)  # each task has one of these, and likewise below
    floors: tuple[float, ...] = (0,)
    responses: tuple[Callable[[Floats], Floats], ...] = (special.expit,)
    task_spread: float = 0.7
    slope_spread: float = 0.15  # of the log of how sharply a task tells abilities apart
    misweighting: float = 0.35  # the spread of the log of a parameter's real weight over its declared one
    useless: float = 0  # the share of parameters that do nothing
    backwards: float = 0  # the share that make a task easier
    interaction: float = 0  # the extra cost of two parameters at their hardest together
    revised: float = 0  # the share of tasks that get a new version part of the way through

    rating_noise: float = 0.5  # in levels
    misjudged: float = 0  # the share of patients whose ratings are all two levels out
    untested: float = 0
    unevenness: float = 0.45  # between one patient's subfunctions
    knack: float = 0.25
    recovery: float = 0.6  # the mean gain over a treatment
    practice: float = 0  # the mean gain from mastering one task
    relapses: float = 0  # the chance in each session
    breaks: float = 0  # the chance of two months away before a session
    fatigue: float = 0  # the mean loss by the end of a session

    form: float = 0.25
    noise: float = 0.25
    tails: float = 50  # Student's degrees of freedom, for form and noise
    abandoned: float = 0  # the share of runs that score next to nothing, whatever their setting


WORLDS = [
    World("guessing, short tasks", trials=(6, 8, 10, 12), floors=(0.25, 0.33, 0.5, 0.5)),
    World("relapses, fatigue", relapses=0.07, fatigue=0.9, form=0.35, recovery=1.0),
    World(
        "misleading assessments",
        tasks=30,
        rating_noise=1.3,
        misjudged=0.35,
        untested=0.45,
        unevenness=0.8,
        breaks=0.06,
    ),
    World("wrong parameters", tasks=14, misweighting=0.9, useless=0.3, backwards=0.1, interaction=2.5),
    World("practice, new versions", tasks=6, runs=4, practice=1.6, knack=0.5, revised=0.8, recovery=0.2),
    World(
        "odd curves, heavy tails",
        responses=(ramp, cliff),
        slope_spread=0.4,
        tails=2.5,
        abandoned=0.05,
        trials=(15, 40, 120),
    ),
]
