"""What holds for every patient of a clinic, and what we assume of it before any results.

A task version has a few coefficients: its ease at middle difficulty, its sensitivity to impairment,
and the cost of each step of each parameter. Each is a sum of effects, some shared by all tasks and some
its own. So a new task starts from its declared weights, as far as such weights have proved right.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from planner.adaptive.runs import Runs, shares_of
from planner.tasks import Floats, Task, identity

# The mean and standard deviation, in logits, of each effect that the whole clinic shares.
OF_ABILITY = {
    "rating": (0.25, 0.2),  # for each level of the subfunction's PRE rating
    "function_rating": (0.15, 0.2),
    "general_rating": (0.1, 0.2),
    "quick_recovery": (0.0, 0.15),
    "recovery": (0.3, 0.4),
    "slow_recovery": (0.1, 0.4),
    "recovery_by_rating": (0.0, 0.1),
}
OF_OCCASION = {"lateness": (0.0, 0.3), "practice": (0.0, 0.15), "first_try": (0.0, 0.1)}
OF_TASKS = {
    "ease": (1.1, 0.8),  # 75% correct for a moderate impairment
    "ease_by_size": (0.0, 0.4),
    "span": (4.0, 2.0),  # from easiest to hardest
    "span_by_size": (0.0, 1.2),
    "equal_steps": (0.0, 1.5),  # in place of the declared weights
    "equal_parameters": (0.0, 1.0),
    "steepening": (0.0, 1.0),
}
SHARED = OF_ABILITY | OF_OCCASION | OF_TASKS

# The starting spread of each kind of effect that belongs to some tasks only. These are learned too.
TASK_SPREADS = {
    "subfunction_ease": 0.2,
    "task_ease": 0.9,
    "task_sensitivity": 0.08,
    "task_span": 0.8,
    "task_reach": 0.5,  # more span, all of it at the hard end
    "parameter_cost": 1.2,
    "parameter_balance": 1.4,  # more cost in one parameter, and less in the rest
    "step_cost": 1.3,
    "version_ease": 0.3,
}
EASE, SENSITIVITY, FIRST_STEP = 0, 1, 2  # the order of a version's coefficients

Effect = tuple[object, ...]  # its kind, then whose it is
Loadings = dict[Effect, Floats]  # how much of each effect is in each of a version's coefficients


def of_ability(runs: Runs) -> Floats:
    """A column for each of OF_ABILITY."""
    ratings = runs.mildness, runs.function_mildness, runs.general_mildness
    curves = [runs.recovery(sittings) for sittings in (4, 20, 80)]
    return np.stack([*ratings, *curves, runs.recovery(20) * runs.function_mildness], axis=-1)


def of_runs(runs: Runs) -> Floats:
    """A column for each of OF_ABILITY and OF_OCCASION."""
    return np.column_stack([of_ability(runs), runs.lateness, np.log1p(runs.practice), runs.practice == 0])


def loadings_of(tasks: Iterable[Task]) -> dict[Task, Loadings]:
    loadings: dict[Task, Loadings] = {}
    earlier: dict[str, Task] = {}
    for task in sorted(tasks, key=lambda each: (each.slug, each.version)):
        loadings[task] = _declared(task)
        if previous := earlier.get(task.slug):
            loadings[task] = _inherited(task, loadings[task], previous, loadings[previous])
        earlier[task.slug] = task
    return loadings


class _Step(NamedTuple):
    key: tuple[object, ...]  # the same in any version that has the step
    parameter: str
    siblings: int  # the steps of its parameter
    height: float  # among them, from -1/2 to 1/2


def _steps(task: Task) -> Iterator[_Step]:
    for each in task.parameters:
        count = len(each.values) - 1
        for level in range(count):
            key = each.name, identity(each.values[level]), identity(each.values[level + 1])
            yield _Step(key, each.name, count, (level + 0.5) / count - 0.5)


def _declared(task: Task) -> Loadings:
    steps, slug = list(_steps(task)), task.slug
    loadings: Loadings = defaultdict(lambda: np.zeros(FIRST_STEP + len(steps)))
    size = math.log(len(steps) / 8) if steps else 0
    loadings["ease",][EASE] = loadings["task_ease", slug][EASE] = 1
    loadings["subfunction_ease", task.subfunction][EASE] = 1
    loadings["ease_by_size",][EASE] = size
    loadings["task_sensitivity", slug][SENSITIVITY] = 1
    loadings["task_reach", slug][EASE] = -0.5 if steps else 0
    parameters = len({step.parameter for step in steps})
    for index, (step, share) in enumerate(zip(steps, shares_of(task), strict=True), FIRST_STEP):
        equal = 1 / len(steps)
        for effect, loading in {
            ("span",): share,
            ("span_by_size",): share * size,
            ("equal_steps",): equal - share,
            ("equal_parameters",): 1 / (parameters * step.siblings) - share,
            ("steepening",): share * step.height,
            ("task_span", slug): share,
            ("task_reach", slug): share,
            ("parameter_cost", slug, step.parameter): (share + equal) / 2,
            ("step_cost", slug, *step.key): (share + equal) / 2,
        }.items():
            loadings[effect][index] = loading
    for name in {step.parameter: None for step in steps}:
        own = loadings["parameter_cost", slug, name]
        loadings["parameter_balance", slug, name] = own - own.sum() * loadings["span",]
    return dict(loadings)


def _inherited(task: Task, declared: Loadings, previous: Task, theirs: Loadings) -> Loadings:
    """Steps that both versions have cost the same, and the settings that they share are about as hard."""
    old_index = {step.key: index for index, step in enumerate(_steps(previous), FIRST_STEP)}
    kept = [
        (new, old_index[step.key])
        for new, step in enumerate(_steps(task), FIRST_STEP)
        if step.key in old_index
    ]
    here, there = _common_ground(task, previous), _common_ground(previous, task)
    loadings = {}
    for effect in declared | theirs:
        new = declared.get(effect, np.zeros(FIRST_STEP + len(here))).copy()
        old = theirs.get(effect, np.zeros(FIRST_STEP + len(there)))
        for new_index, index in [(SENSITIVITY, SENSITIVITY), *kept]:
            new[new_index] = old[index]
        new[EASE] = old[EASE] + there @ old[FIRST_STEP:] - here @ new[FIRST_STEP:]
        loadings[effect] = new
    loadings["version_ease", task.slug, task.version] = np.eye(FIRST_STEP + len(here))[EASE]
    return loadings


def _common_ground(task: Task, other: Task) -> Floats:
    """The steps, counted as in `steps_of`, averaged over the values that the other version has too."""
    theirs = {(each.name, identity(value)) for each in other.parameters for value in each.values}
    steps: list[float] = []
    for each in task.parameters:
        shared = np.array(
            [level for level, value in enumerate(each.values) if (each.name, identity(value)) in theirs]
        )
        steps += [
            0.5 - np.mean(shared >= level) if shared.size else 0 for level in range(1, len(each.values))
        ]
    return np.array(steps)
