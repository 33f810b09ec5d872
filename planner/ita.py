"""The paper's difficulty rule: a quartile from the PRE rating, moved by results before each block."""

import math
import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from statistics import mean

import numpy as np

from planner.difficulty import Execution, Setting, Wanted
from planner.profiles import WORST, Profile
from planner.ranges import Range, range_of
from planner.sessions import block_of
from planner.tasks import Integers, Task

SHIFT = {Range.INFRA: +1, Range.THERAPEUTIC: -1, Range.SUPRA: -2}


def level(pre: float, mers: Fraction | None) -> int:
    """The impairment to plan for. MERS is the mean execution result for the subfunction."""
    shift = 0 if mers is None else SHIFT[range_of(mers.numerator, mers.denominator)]
    return min(WORST, max(0, math.floor(pre + 0.5) + shift))


def quartile_for(level: int) -> int:
    return min(4, 5 - level)


def difficulty_quartile(task: Task, quartile: int) -> Integers:
    """Quartile 1 holds the easiest configurations. With fewer than four, quartiles share them."""
    start, stop = (quartile - 1) * task.size // 4, quartile * task.size // 4
    return np.argsort(task.weights, kind="stable")[start : max(stop, start + 1)]


def relaunch(task: Task, configuration: int, *, harder: bool) -> int | None:
    """A configuration about a quartile away, if the task goes any further."""
    candidates = task.beyond(configuration, harder=harder)
    if not candidates.size:
        return None
    ladder = np.sort(task.weights)
    lighter, no_heavier = (np.searchsorted(ladder, task.weights, side) for side in ("left", "right"))
    ranks = (lighter + no_heavier) / 2
    target = ranks[configuration] + task.size / (4 if harder else -4)
    return int(candidates[np.abs(ranks[candidates] - target).argmin()])


@dataclass
class Ita:
    profile: Profile
    history: Sequence[Execution]
    seed: int
    _mers: dict[tuple[str, int], Fraction | None] = field(default_factory=dict, init=False)

    def settings(self, wanted: Sequence[Wanted]) -> list[Setting]:
        return [self.setting(each.task, each.session, each.fixed) for each in wanted]

    def to_avoid(self, tasks: Collection[Task]) -> set[Task]:
        return set()

    def setting(self, task: Task, session: int, fixed: int | None = None) -> Setting:
        mers = self.mers(task.subfunction, block_of(session))
        planned_level = level(self.profile[task.subfunction], mers)
        quartile = quartile_for(planned_level)
        draw = random.Random(f"{self.seed} {session} {task.slug}")
        chosen = draw.choice(difficulty_quartile(task, quartile).tolist()) if fixed is None else fixed
        reasons = {
            "pre": round(self.profile[task.subfunction], 2),
            "mers": None if mers is None else round(float(100 * mers), 1),
            "level": planned_level,
            "quartile": quartile,
        }
        return Setting(
            configuration=chosen,
            easier=relaunch(task, chosen, harder=False),
            harder=relaunch(task, chosen, harder=True),
            reasons={"policy": "ita", **reasons} if fixed is None else {"policy": "pinned"},
        )

    def mers(self, subfunction: str, block: int) -> Fraction | None:
        if (subfunction, block) not in self._mers:
            scores = [
                Fraction(run.correct, run.total)
                for run in self.history
                if run.task.subfunction == subfunction
                and (run.session is None or block_of(run.session) < block)
            ]
            self._mers[subfunction, block] = mean(scores) if scores else None
        return self._mers[subfunction, block]
