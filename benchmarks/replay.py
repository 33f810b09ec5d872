"""How well does the adaptive model predict real people's next score? Run `python -m benchmarks.replay`.

People are dealt into two halves. Each half's scores are predicted one at a time, from that person's
earlier scores and a calibration fitted on the other half. The tables hold no ratings and no dates, so
everyone gets the same rating and visits are evenly spaced.
"""

import argparse
import csv
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from math import sqrt
from pathlib import Path
from statistics import fmean

from threadpoolctl import threadpool_limits

from planner.adaptive.abilities import Abilities
from planner.adaptive.aim import Expectation, Target
from planner.adaptive.calibration import Calibration
from planner.adaptive.fitting import fit
from planner.difficulty import Execution
from planner.profiles import SUBFUNCTIONS
from planner.tasks import Parameter, Task

DATA = Path(__file__).parents[2] / "shared/data"
RATINGS = dict.fromkeys(SUBFUNCTIONS, 2)
START = datetime(2020, 1, 6, 10, tzinfo=UTC)

Row = dict[str, str]
History = Sequence[Execution]
Played = Iterator[tuple[Task, int]]  # each row's task and configuration


def ladder(name: str, *values: int | str) -> Parameter:
    return Parameter(name, values, tuple(range(len(values))))


CHANGE_DETECTION = Task(
    "change-detection", 1, "visual_memory", 6, {}, (ladder("set_size", 3, 5), ladder("distractors", 0, 2))
)
PHASE = ladder("phase", "followup", "maintenance", "washout", "treatment", "baseline")


def change_detection(rows: Sequence[Row]) -> Played:
    for row in rows:
        values = {each.name: int(row[each.name]) for each in CHANGE_DETECTION.parameters}
        yield CHANGE_DETECTION, CHANGE_DETECTION.configuration_of(values)


@cache
def word_list(slug: str, *parameters: Parameter) -> Task:
    return Task(slug, 1, "verbal_memory", 6, {}, parameters)


def speech(rows: Sequence[Row], *, told: bool) -> Played:
    """Each set of words is a task. When told, the study's phase stands in for a difficulty setting."""
    for row in rows:
        slug = f"{row['task']}-{row['item_set']}"
        yield (word_list(slug, PHASE), PHASE.level_of(row["phase"])) if told else (word_list(slug), 0)


@dataclass(frozen=True)
class Study:
    name: str
    folder: str
    read: Callable[[Sequence[Row]], Played]
    between_visits: timedelta

    def histories(self, data: Path) -> list[History]:
        people: dict[str, list[Row]] = defaultdict(list)
        with (data / self.folder / "blocks.csv").open(newline="") as file:
            for row in csv.DictReader(file):
                people[row["person"]].append(row)
        return [self._history(sorted(rows, key=lambda row: int(row["order"]))) for rows in people.values()]

    def _history(self, rows: Sequence[Row]) -> History:
        history = []
        for row, played in zip(rows, self.read(rows), strict=True):
            at = START + int(row["session"]) * self.between_visits + timedelta(minutes=int(row["order"]))
            history.append(Execution(*played, int(row["correct"]), int(row["total"]), at))
        return history


STUDIES = [
    Study("brain injury", "tbi-change-detection", change_detection, timedelta(weeks=8)),
    Study("speech, untold", "speech-probes", partial(speech, told=False), timedelta(days=2)),
    Study("speech, told the phase", "speech-probes", partial(speech, told=True), timedelta(days=2)),
]
CREDITS = """Brain injury: J. F. Cavanagh, OpenNeuro ds003523 (CC0).
Speech: Wambaugh et al. 2017, JSLHR 60(6S), shared by Cavanaugh et al. (CC BY 4.0)."""


@dataclass(frozen=True)
class Prediction:
    """In percent."""

    actual: float
    model: Expectation
    last: float  # on the same task and setting; failing that on the same task, or on any
    population: float  # the other half's mean on the same task and setting
    repeat: bool  # whether the person has played this task and setting before


def replay(histories: Sequence[History]) -> list[Prediction]:
    """Every score but each person's first."""
    tasks = list({run.task: None for history in histories for run in history})
    predictions = []
    for known, unseen in (histories[::2], histories[1::2]), (histories[1::2], histories[::2]):
        calibration = fit([(RATINGS, history) for history in known], tasks)
        others = [run for history in known for run in history]
        for history in unseen:
            for index, run in enumerate(history[1:], 1):
                earlier = history[:index]
                predictions.append(
                    Prediction(
                        actual=score(run),
                        model=expect(run, earlier, calibration),
                        last=score(most_alike(run, earlier)[-1]),
                        population=fmean(map(score, most_alike(run, others))),
                        repeat=likeness(run, most_alike(run, earlier)[-1]) == 2,
                    )
                )
    return predictions


def expect(run: Execution, earlier: History, calibration: Calibration) -> Expectation:
    """Reads the run's task, setting, length and day, and never its score."""
    abilities = Abilities(RATINGS, earlier, calibration)
    position = sum(each.at.date() == run.at.date() for each in earlier)
    slot = abilities.timeline.ahead(run.task, 0 if position else 1, position)
    [forecast] = abilities.forecast([run.task], [slot])
    return Target(run.total, calibration.of(run.task).floor).expectation(forecast.logits, run.configuration)


def score(run: Execution) -> float:
    return 100 * run.correct / run.total


def likeness(run: Execution, other: Execution) -> int:
    return 0 if other.task is not run.task else 1 + (other.configuration == run.configuration)


def most_alike(run: Execution, others: History) -> History:
    best = max(likeness(run, each) for each in others)
    return [each for each in others if likeness(run, each) == best]


def figures(predictions: Sequence[Prediction]) -> dict[str, float]:
    """Root mean square errors in points, and the percentage of scores inside their 80% interval."""

    def error(guess: Callable[[Prediction], float]) -> float:
        return sqrt(fmean((guess(each) - each.actual) ** 2 for each in predictions))

    return {
        "model": error(lambda each: each.model.score),
        "last score": error(lambda each: each.last),
        "population": error(lambda each: each.population),
        "covered": 100 * fmean(each.model.low <= each.actual <= each.model.high for each in predictions),
    }


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA, help="the folder that holds both studies")
    options = parser.parse_args(arguments)
    for study in STUDIES:
        if not (table := options.data / study.folder / "blocks.csv").is_file():
            sys.exit(f"There is no table of scores at {table}. See --data.")
    print("RMSE in points, one score ahead, and the percentage covered by the model's 80% intervals.")
    print("Rows: all but each person's first score, or only repeats of a task at the same setting.\n")
    print(f"{'':24}{'rows':>13}{'model':>12}{'last score':>12}{'population':>12}{'covered':>12}")
    for study in STUDIES:
        predictions = replay(study.histories(options.data))
        for name, rows in {"all": predictions, "repeats": [p for p in predictions if p.repeat]}.items():
            cells = "".join(f"{figure:12.2f}" for figure in figures(rows).values())
            print(f"{study.name:24}{name:>8}{len(rows):5}{cells}", flush=True)
    print(f"\n{CREDITS}")


if __name__ == "__main__":
    with threadpool_limits(1):  # the matrices are too small to gain from threads
        main()
