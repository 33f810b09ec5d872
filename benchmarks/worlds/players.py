"""The product's two policies, and the best that any policy could hope for."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from statistics import fmean
from typing import Protocol

import numpy as np
from scipy import stats

from benchmarks.worlds.truth import RealTask, Visit, shocks
from benchmarks.worlds.worlds import World
from planner.adaptive.abilities import Abilities
from planner.adaptive.calibration import Calibration
from planner.adaptive.fitting import fit
from planner.adaptive.policy import Adaptive
from planner.difficulty import Execution, Policy, Wanted
from planner.ita import Ita
from planner.profiles import Ratings, complete
from planner.ranges import Range, range_of
from planner.tasks import Floats, Task

FIRST_CALIBRATION = 50  # results
GROWTH = 1.3  # in results, from one calibration to the next
MARGINS = np.linspace(-12, 12, 241)


class Player(Protocol):
    def choose(self, visit: Visit) -> list[int]:
        """Only the ceiling may look at the visit's turns."""

    def learn(self, visit: Visit, runs: list[Execution]) -> None: ...


def share_in_range(player: Player, visits: Sequence[Visit]) -> float:
    """In percent."""
    played = []
    for visit in visits:
        runs = visit.play(player.choose(visit))
        player.learn(visit, runs)
        played += runs
    return 100 * fmean(range_of(run.correct, run.total) == Range.THERAPEUTIC for run in played)


class ItaPlayer:
    def __init__(self) -> None:
        self.histories: dict[int, list[Execution]] = defaultdict(list)

    def choose(self, visit: Visit) -> list[int]:
        policy = Ita(complete(visit.ratings), self.histories[visit.patient], seed=visit.patient)
        return _configurations(policy, visit)

    def learn(self, visit: Visit, runs: list[Execution]) -> None:
        self.histories[visit.patient] += runs


class AdaptivePlayer:
    def __init__(self) -> None:
        self.patients: dict[int, tuple[Ratings, list[Execution]]] = {}
        self.tasks: dict[Task, None] = {}  # in a steady order
        self.calibration, self.due = Calibration(), float(FIRST_CALIBRATION)

    def choose(self, visit: Visit) -> list[int]:
        ratings, history = self.patients.setdefault(visit.patient, (visit.ratings, []))
        self.tasks |= dict.fromkeys(visit.tasks)
        return _configurations(Adaptive(Abilities(ratings, history, self.calibration)), visit)

    def learn(self, visit: Visit, runs: list[Execution]) -> None:
        self.patients[visit.patient][1].extend(runs)
        results = sum(len(history) for _, history in self.patients.values())
        if results >= self.due:
            self.calibration, self.due = fit(self.patients.values(), self.tasks), GROWTH * results


class Ceiling:
    """Knows every task and patient, but not the day's form or the run's noise."""

    def __init__(self, world: World) -> None:
        draw = np.random.default_rng(0)
        sample = [shocks(world, draw, 1) for _ in range(4000)]
        self.shocks = np.quantile(sample, np.linspace(0.01, 0.99, 50))
        self.chances = cache(self._chances)

    def choose(self, visit: Visit) -> list[int]:
        return [
            int(np.interp(turn.margins, MARGINS, self.chances(turn.real)).argmax()) for turn in visit.turns
        ]

    def learn(self, visit: Visit, runs: list[Execution]) -> None:
        """It has nothing to learn."""

    def _chances(self, real: RealTask) -> Floats:
        """Of a score in range, at each of MARGINS."""
        counts = [each for each in range(real.trials + 1) if range_of(each, real.trials) == Range.THERAPEUTIC]
        scores = stats.binom(real.trials, real.chance(MARGINS[:, None] + self.shocks))
        return np.asarray((scores.cdf(counts[-1]) - scores.cdf(counts[0] - 1)).mean(axis=1))


def _configurations(policy: Policy, visit: Visit) -> list[int]:
    wanted = [Wanted(task, visit.session, 1, position) for position, task in enumerate(visit.tasks)]
    return [setting.configuration for setting in policy.settings(wanted)]
