"""Everything that will happen in a world, whatever difficulty is chosen."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from zlib import crc32

import numpy as np
from numpy.random import Generator

from benchmarks.worlds.worlds import World
from planner.difficulty import Execution
from planner.profiles import FUNCTION_OF, FUNCTIONS, SUBFUNCTIONS, WORST, Ratings
from planner.tasks import Floats, Parameter, Task

OPENING = datetime(2027, 1, 4, 9, tzinfo=UTC)
BETWEEN_ADMISSIONS = timedelta(days=7)
LOGITS_PER_LEVEL = 0.7
FUNCTION_INDEX = [list(FUNCTIONS).index(FUNCTION_OF[name]) for name in SUBFUNCTIONS]


@dataclass(frozen=True, eq=False)
class RealTask:
    """One version of a task, as it really is."""

    task: Task
    released: datetime
    ease: float
    costs: list[Floats]  # of each value of each parameter
    interaction: float
    slope: float
    floor: float
    trials: int
    response: Callable[[Floats], Floats]

    def margins(self, ability: float) -> Floats:
        """For each configuration."""
        levels = self.task.levels.T
        cost = sum(costs[level] for costs, level in zip(self.costs, levels, strict=True))
        together = levels[0] / levels[0].max() * levels[1] / levels[1].max()
        return np.asarray(ability + self.ease - cost - self.interaction * (together - 0.25))

    def chance(self, margin: Floats) -> Floats:
        return self.floor + (1 - self.floor) * self.response(1 + self.slope * margin)


@dataclass(frozen=True)
class Turn:
    """One run, before its difficulty is chosen."""

    real: RealTask
    margins: Floats
    shock: float  # the day's form and the run's noise
    luck: Floats  # a uniform draw for each trial


@dataclass(frozen=True)
class Visit:
    patient: int
    ratings: Ratings
    session: int
    at: datetime
    turns: list[Turn]

    @property
    def tasks(self) -> list[Task]:
        return [turn.real.task for turn in self.turns]

    def play(self, configurations: list[int]) -> list[Execution]:
        runs = []
        for position, (turn, chosen) in enumerate(zip(self.turns, configurations, strict=True)):
            correct = int((turn.luck < turn.real.chance(turn.margins[chosen] + turn.shock)).sum())
            at = self.at + timedelta(minutes=7 * position)
            runs.append(Execution(turn.real.task, chosen, correct, turn.real.trials, at, self.session))
        return runs


def visits_in(world: World, seed: int) -> list[Visit]:
    """In time order. The clinic opens with no results, and treatments overlap."""
    draw = np.random.default_rng([seed, crc32(world.name.encode())])
    catalogue = [_versions(world, draw, number) for number in range(world.tasks)]
    visits = (
        each for patient in range(world.patients) for each in _treatment(world, draw, patient, catalogue)
    )
    return sorted(visits, key=lambda visit: visit.at)


def shocks(world: World, draw: Generator, runs: int) -> Floats:
    """For one session."""
    return world.form * draw.standard_t(world.tails) + world.noise * draw.standard_t(world.tails, runs)


def _versions(world: World, draw: Generator, number: int) -> list[RealTask]:
    sizes = draw.integers(2, 6, draw.integers(2, 5))
    parameters = tuple(
        Parameter(f"p{index}", tuple(range(size)), tuple(range(size))) for index, size in enumerate(sizes)
    )
    step = draw.uniform(3, 6) / (sizes - 1).sum()
    first = RealTask(
        task=Task(f"task-{number}", 1, SUBFUNCTIONS[4 * number % len(SUBFUNCTIONS)], 7, {}, parameters),
        released=OPENING,
        ease=draw.normal(0, world.task_spread),
        costs=[step * _costs(world, draw, size) for size in sizes],
        interaction=world.interaction * draw.random(),
        slope=draw.lognormal(0, world.slope_spread),
        floor=draw.choice(world.floors),
        trials=int(draw.choice(world.trials)),
        response=world.responses[number % len(world.responses)],
    )
    return [first, _revised(world, draw, first)] if draw.random() < world.revised else [first]


def _costs(world: World, draw: Generator, size: int) -> Floats:
    kind = draw.choice([0, -0.6, 1], p=[world.useless, world.backwards, 1 - world.useless - world.backwards])
    costs = kind * draw.lognormal(0, world.misweighting) * np.cumsum([0, *draw.gamma(4, 1 / 4, size - 1)])
    return np.asarray(costs - costs[-1] / 2)


def _revised(world: World, draw: Generator, old: RealTask) -> RealTask:
    """The first parameter gains a harder value, and the rest changes without notice."""
    first, *others = old.task.parameters
    values = tuple(range(len(first.values) + 1))
    costs = [np.append(old.costs[0], old.costs[0][-1] + draw.uniform(0.3, 1.2)), *old.costs[1:]]
    return replace(
        old,
        task=replace(old.task, version=2, parameters=(Parameter(first.name, values, values), *others)),
        released=OPENING + draw.uniform(0.4, 0.9) * world.patients * BETWEEN_ADMISSIONS,
        ease=old.ease + draw.normal(-0.4, 0.6),
        costs=[each * draw.lognormal(0, 0.25) for each in costs],
    )


def _treatment(
    world: World, draw: Generator, patient: int, catalogue: list[list[RealTask]]
) -> Iterator[Visit]:
    count = len(SUBFUNCTIONS)
    start = draw.normal(0, 0.6) + draw.normal(0, 0.35, len(FUNCTIONS))[FUNCTION_INDEX]
    start += draw.normal(0, world.unevenness, count)
    ratings = _assess(world, draw, start)
    gain, pace = world.recovery * draw.exponential() * draw.uniform(0.5, 1.5, count), draw.uniform(0.5, 1.3)
    knacks, mastery = (
        draw.normal(0, world.knack, world.tasks),
        world.practice * draw.gamma(3, 1 / 3, world.tasks),
    )
    fatigue, lost = world.fatigue * draw.exponential(), np.zeros(count)
    at, played = OPENING + patient * BETWEEN_ADMISSIONS, Counter[int]()
    for session in range(world.sessions):
        lost *= 0.93
        if draw.random() < world.relapses:
            lost += draw.uniform(0.7, 2) * draw.uniform(0.4, 1.2, count)
        if draw.random() < world.breaks:
            at, lost = at + timedelta(days=60), lost + draw.normal(0.4, 0.4, count)
        abilities = start + gain * (session / world.sessions) ** pace - lost
        turns, today = [], shocks(world, draw, world.runs)
        for position, number in enumerate(draw.choice(world.tasks, world.runs, replace=False)):
            real = [version for version in catalogue[number] if version.released <= at][-1]
            ability = abilities[SUBFUNCTIONS.index(real.task.subfunction)] + knacks[number]
            ability += mastery[number] * (played[number] / (played[number] + 4) - 0.5)
            ability -= fatigue * (position / (world.runs - 1)) ** 2
            luck = draw.random(real.trials) * (10 if draw.random() < world.abandoned else 1)
            turns.append(Turn(real, real.margins(ability), today[position], luck))
            played[number] += 1
        yield Visit(patient, ratings, session + 1, at, turns)
        at += timedelta(days=int(draw.integers(2, 4)))


def _assess(world: World, draw: Generator, abilities: Floats) -> Ratings:
    bias = draw.choice([-2, 2]) if draw.random() < world.misjudged else 0
    levels = 2 + bias - abilities / LOGITS_PER_LEVEL + draw.normal(0, world.rating_noise, len(abilities))
    lots = draw.random(len(abilities))
    return {
        name: int(np.clip(round(level), 0, WORST))
        for name, level, lot in zip(SUBFUNCTIONS, levels, lots, strict=True)
        if lot >= min(world.untested, lots.max())  # one at least is tested
    }
