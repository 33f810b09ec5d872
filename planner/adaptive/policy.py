"""Choosing the configuration most likely to score in the therapeutic range."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from planner.adaptive.abilities import Abilities, Forecast
from planner.adaptive.aim import Target
from planner.difficulty import Flag, Setting, Wanted
from planner.tasks import Task

USUAL_POSITION = 3


@dataclass(frozen=True)
class Adaptive:
    abilities: Abilities

    def settings(self, wanted: Sequence[Wanted]) -> list[Setting]:
        slots = [self.abilities.timeline.ahead(each.task, each.ahead, each.position) for each in wanted]
        forecasts = self.abilities.forecast([each.task for each in wanted], slots)
        return list(map(self._setting, wanted, forecasts))

    def out_of_reach(self, tasks: Collection[Task]) -> dict[Task, tuple[Flag, float]]:
        """The tasks that will probably miss the range however they are set, and that probability."""
        slots = [self.abilities.timeline.ahead(task, 1, USUAL_POSITION) for task in tasks]
        forecasts = zip(tasks, self.abilities.forecast(list(tasks), slots), strict=True)
        return {task: found for task, forecast in forecasts if (found := self._flag(task, forecast))}

    def to_avoid(self, tasks: Collection[Task]) -> set[Task]:
        """If all of a subfunction's tasks are too hard, the nearest stays: help is needed most there."""
        flagged = self.out_of_reach(tasks)
        avoided = set(flagged)
        for subfunction in {task.subfunction for task in flagged}:
            own = [task for task in tasks if task.subfunction == subfunction]
            if all(task in flagged and flagged[task][0] == Flag.TOO_HARD for task in own):
                avoided.remove(min(own, key=lambda task: (flagged[task][1], task.slug)))
        return avoided

    def _setting(self, wanted: Wanted, forecast: Forecast) -> Setting:
        task, target = wanted.task, self._target(wanted.task)
        misses, flagged = target.miss(forecast.logits), self._flag(task, forecast)
        chosen = int(misses.argmin())
        if wanted.fixed is not None:
            chosen = wanted.fixed
        elif flagged:  # the best odds would then be a gamble on whichever setting is least known
            chosen = 0 if flagged[0] == Flag.TOO_HARD else task.size - 1
        expected = target.expectation(forecast.logits, chosen)
        return Setting(
            configuration=chosen,
            easier=self._relaunch(task, forecast, chosen, harder=False),
            harder=self._relaunch(task, forecast, chosen, harder=True),
            reasons={
                "policy": "adaptive" if wanted.fixed is None else "pinned",
                "calibration": self.abilities.calibration.version,
                "expected": {name: round(percent) for name, percent in expected._asdict().items()},
                "chance_in_range": round(max(0, 1 - float(misses[chosen])), 2),
                "flag": flagged[0] if flagged else None,
            },
        )

    def _relaunch(self, task: Task, forecast: Forecast, played: int, *, harder: bool) -> int | None:
        candidates = task.beyond(played, harder=harder)
        if not candidates.size:
            return None
        target = self._target(task)
        logits = target.after_missing(forecast.logits, forecast.covariance_with(played), played, supra=harder)
        return int(candidates[target.miss(logits)[candidates].argmin()])

    def _flag(self, task: Task, forecast: Forecast) -> tuple[Flag, float] | None:
        infra, supra = (float(np.min(each)) for each in self._target(task).chances(forecast.logits))
        if max(infra, supra) <= 0.5:
            return None
        return (Flag.TOO_HARD, infra) if infra > supra else (Flag.TOO_EASY, supra)

    def _target(self, task: Task) -> Target:
        belief = self.abilities.calibration.of(task)
        return Target(belief.trials, belief.floor)
