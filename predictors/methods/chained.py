"""Multiple imputation by chained equations with forests. It never sees the outcome."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from predictors.cohort import Floats, Predictor
from predictors.methods.scorers import grow


class Equation:
    """One tree of a column's forest. A gap takes the value of a training patient in its leaf.

    A draw from a forest is a draw from one of its trees, so each set grows only the tree that it draws from.
    The donors are drawn once, here, so that a patient's answer is always the same.
    """

    def __init__(self, others: Any, values: Floats, category: bool, random: np.random.RandomState) -> None:
        sample = random.randint(len(values), size=len(values))
        others, values = others[sample], values[sample]
        targets = (values[:, None] == np.unique(values)) if category else values
        self.tree = grow(others, targets.astype(float), random, max_features=1 / 3, min_samples_leaf=5)
        leaves, firsts = np.unique(self.tree.apply(others), return_index=True)
        self.donors = np.zeros(self.tree.node_count, dtype=np.float32)
        self.donors[leaves] = values[firsts]  # the sample's order is random

    def draw(self, others: Any) -> Any:
        return self.donors[self.tree.apply(others)]


class Chain:
    """Makes one imputed set, and fills new patients' gaps in the same way."""

    def __init__(self, sweeps: int, seed: int) -> None:
        self.sweeps, self.seed = sweeps, seed
        self.equations: list[Equation | None] = []

    def fit_transform(self, x: Floats, predictors: Sequence[Predictor]) -> Floats:
        random, gaps = np.random.RandomState(self.seed), np.isnan(x)
        seen = [column[~np.isnan(column)] for column in x.T]
        draws = np.column_stack([random.choice(each if len(each) else [0], len(x)) for each in seen])
        self.start = draws[0].copy()
        filled = np.where(gaps, draws, x).astype(np.float32)
        self.equations = [None] * len(seen)
        learnable = ~gaps.all(axis=0) & (len(seen) > 1)
        gappy = gaps.any(axis=0)
        # A complete column needs its equation only for new patients, so it is learnt once, at the end.
        for column in [*np.flatnonzero(learnable & gappy)] * self.sweeps + [
            *np.flatnonzero(learnable & ~gappy)
        ]:
            others, missing = np.delete(filled, column, axis=1), gaps[:, column]
            equation = Equation(others[~missing], seen[column], bool(predictors[column].levels), random)
            filled[missing, column] = equation.draw(others[missing])
            self.equations[column] = equation
        return np.where(gaps, filled, x)

    def transform(self, x: Floats) -> Floats:
        gaps = np.isnan(x)
        filled = np.where(gaps, self.start, x).astype(np.float32)
        places = [(column, np.flatnonzero(gaps[:, column])) for column in np.flatnonzero(gaps.any(axis=0))]
        for column, rows in places * self.sweeps:
            if equation := self.equations[column]:
                filled[rows, column] = equation.draw(np.delete(filled[rows], column, axis=1))
        return np.where(gaps, filled, x)
