"""The splits that every method is judged on. They are seeded, so methods can be compared."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol, TypeVar

import numpy as np
from sklearn.model_selection import GroupKFold, KFold, StratifiedGroupKFold, StratifiedKFold

from predictors.cohort import Cohort, Floats, Indices

Step = TypeVar("Step")
Split = tuple[Indices, Indices]  # rows to learn from, and rows to test on

LARGE = 2000  # rows; from here on fewer folds lose nothing


class Progress(Protocol):
    """Yields the steps, and may show how far they have come."""

    def __call__(self, steps: Sequence[Step], label: str, /) -> Iterable[Step]: ...


def silently(steps: Sequence[Step], label: str, /) -> Iterable[Step]:
    return steps


def folds_of(cohort: Cohort, count: int | None = None, seed: int = 0) -> list[Split]:
    """Classes are spread evenly, and one patient's rows stay together."""
    count = count or (5 if len(cohort) >= LARGE else 10)
    if cohort.classes:
        count = min(count, max(2, np.bincount(cohort.y).min()))
    if cohort.patients is None:
        splitter = StratifiedKFold if cohort.classes else KFold
    else:
        splitter = StratifiedGroupKFold if cohort.classes else GroupKFold
    return list(splitter(count, shuffle=True, random_state=seed).split(cohort.x, cohort.y, cohort.patients))


def answers(estimator: Any, x: Floats) -> Floats:
    """A number for each row, or a row of chances for each."""
    answer = estimator.predict_proba if hasattr(estimator, "predict_proba") else estimator.predict
    return np.asarray(answer(x), dtype=float)


def held_out(
    cohort: Cohort,
    folds: Sequence[Split],
    learn: Callable[[Cohort, Floats], Floats],
    progress: Progress = silently,
) -> Floats:
    """`learn` sees a fold's training patients, and answers for the predictors of the others."""
    parts = [learn(cohort.only(train), cohort.x[test]) for train, test in progress(folds, "Validating")]
    return np.concatenate(parts)[np.argsort(np.concatenate([test for _, test in folds]))]
