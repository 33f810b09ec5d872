"""The patients that a model learns from, as numbers."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Value = float | str | None  # None is not measured
Row = Mapping[str, Value]

FEWEST_PATIENTS = 30
FEWEST_PER_CLASS = 8  # so that every inner fold still holds every class
MOST_CLASSES = 10
MOST_LEVELS = 30  # of a category; rarer ones count as missing


class CannotLearn(ValueError):
    """Says why, in words for a clinician."""

    def __init__(self, reason: str, patients_needed: int | None = None) -> None:
        super().__init__(reason)
        self.patients_needed = patients_needed


@dataclass(frozen=True)
class Predictor:
    name: str
    levels: Sequence[str] = ()  # of a category, whose values are coded by their place here
    low: float = -math.inf  # what a number spanned in training
    high: float = math.inf

    @classmethod
    def seen(cls, name: str, values: Sequence[Value]) -> Self | None:
        """None if it is the same for all who have it."""
        counts = Counter(value for value in values if value is not None)
        if len(counts) < 2:
            return None
        if any(isinstance(value, str) for value in counts):
            return cls(name, sorted(str(level) for level, _ in counts.most_common(MOST_LEVELS)))
        return cls(name, low=min(map(float, counts)), high=max(map(float, counts)))

    def code(self, value: Value) -> float:
        if self.levels:
            return self.levels.index(str(value)) if str(value) in self.levels else math.nan
        return math.nan if value is None else float(value)

    def covers(self, value: float | str) -> bool:
        return str(value) in self.levels if self.levels else self.low <= float(value) <= self.high


def encode(rows: Sequence[Row], predictors: Sequence[Predictor]) -> Floats:
    codes = [[each.code(row.get(each.name)) for each in predictors] for row in rows]
    return np.array(codes, dtype=float).reshape(len(rows), len(predictors))


@dataclass(frozen=True)
class Cohort:
    predictors: Sequence[Predictor]
    x: Floats  # a column for each predictor, NaN where it is missing
    y: NDArray[Any]  # the number, or the place of the class
    classes: Sequence[str] = ()  # none for a number; of two, the second is the one whose chance is told
    scale: tuple[float, float] | None = None  # the values that the number can take, if known
    baseline: str | None = None  # the predictor that is the outcome's own earlier score
    patients: Indices | None = None  # whose each row is, if anyone has several

    @classmethod
    def of(
        cls,
        rows: Sequence[Row],
        outcomes: Sequence[Value],
        *,
        classes: Sequence[str] = (),
        scale: tuple[float, float] | None = None,
        baseline: str | None = None,
        patients: Sequence[str] | None = None,
    ) -> Self:
        """Outcomes are numbers, or else among `classes`. Raises CannotLearn."""
        y = np.array([classes.index(str(each)) for each in outcomes] if classes else outcomes)
        owners = np.unique(patients, return_inverse=True)[1] if patients else None
        _require_enough(y, classes, owners)
        names = dict.fromkeys(name for row in rows for name in row)
        seen = (Predictor.seen(name, [row.get(name) for row in rows]) for name in names)
        predictors = [each for each in seen if each]
        if not predictors:
            raise CannotLearn("No predictor differs between the patients.")
        return cls(
            predictors,
            encode(rows, predictors),
            y if classes else y.astype(float),
            classes,
            scale,
            baseline if baseline in [each.name for each in predictors] else None,
            owners,
        )

    def __len__(self) -> int:
        return len(self.y)

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.predictors]

    @property
    def bounds(self) -> tuple[float, float]:
        """What no prediction may pass: the scale, or else what was seen."""
        return self.scale or (float(self.y.min()), float(self.y.max()))

    def only(self, rows: Indices) -> Self:
        patients = None if self.patients is None else self.patients[rows]
        return replace(self, x=self.x[rows], y=self.y[rows], patients=patients)

    def in_classes(self, count: int) -> Self:
        """Cuts a number into about equal classes. A short scale keeps a class for each value."""
        values = np.unique(self.y)
        if len(values) <= 5 and np.bincount(np.searchsorted(values, self.y)).min() >= FEWEST_PER_CLASS:
            cuts, classes = values[1:], [f"{value:g}" for value in values]
        else:
            cuts = np.unique(np.quantile(self.y, np.arange(1, count) / count, method="higher"))
            cuts = cuts[cuts > values[0]] if cuts[-1] > values[0] else values[1:2]
            middles = [f"{low:g} to under {high:g}" for low, high in pairwise(cuts)]
            classes = [f"under {cuts[0]:g}", *middles, f"{cuts[-1]:g} or more"]
        y = np.searchsorted(cuts, self.y, side="right")
        _require_enough(y, classes, self.patients)
        return replace(self, y=y, classes=classes, scale=None, baseline=None)


def _require_enough(y: NDArray[Any], classes: Sequence[str], patients: Indices | None) -> None:
    if len(classes) > MOST_CLASSES:
        raise CannotLearn(f"The outcome has {len(classes)} classes, and the most is {MOST_CLASSES}.")
    if len(y) >= FEWEST_PATIENTS and len(np.unique(y)) == 1:
        raise CannotLearn("The outcome is constant: it is the same for every patient.")
    owners = np.arange(len(y)) if patients is None else patients
    total = len(set(owners))
    counts = np.array([len(set(owners[y == place])) for place in range(len(classes))], dtype=int)
    if needed := max(0, FEWEST_PATIENTS - total, int(np.maximum(0, FEWEST_PER_CLASS - counts).sum())):
        reason = f"Too few patients have the outcome: {total}. Training takes {FEWEST_PATIENTS}"
        if classes:
            tally = ", ".join(f"{count} {name}" for count, name in zip(counts, classes, strict=True))
            reason += f", with {FEWEST_PER_CLASS} in each class (so far {tally})"
        raise CannotLearn(f"{reason}. At least {needed} more are needed.", needed)
