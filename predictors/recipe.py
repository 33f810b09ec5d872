"""What a method gives, and what it asks of a cohort."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from predictors.cohort import Cohort, Floats
from predictors.folds import Progress
from predictors.report import Section


@dataclass(frozen=True)
class Findings:
    estimator: Any  # fitted to the whole cohort; `predict` for a number, `predict_proba` for classes
    held_out: Floats  # each patient's answer from a fit, tuning and selection that never saw them
    validation: str  # how, in words
    sections: Sequence[Section] = ()
    notes: Sequence[str] = ()  # where it was cheaper than the paper's protocol
    figures: dict[str, float] = field(default_factory=dict)  # beyond those of every method


@dataclass(frozen=True)
class Method:
    run: Callable[[Cohort, Progress], Findings]
    most_rows: int  # a larger cohort is sampled
    classes: int | None = None  # for a method that only classifies: how many to cut a number into
