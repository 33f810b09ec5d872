"""Turning a cohort's columns into what an estimator takes."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from predictors.cohort import Floats, Predictor


class Design:
    """Fills gaps with the mean, spreads categories into indicators, and standardises.

    scikit-learn's ColumnTransformer does the same, but takes longer than the small fits that follow it.
    """

    def __init__(self, predictors: Sequence[Predictor], *, mark_gaps: bool = False) -> None:
        self.mark_gaps = mark_gaps  # that a test was not done can itself say something
        columns = [
            (place, code, f"{each.name} = {each.levels[code]}" if each.levels else each.name)
            for place, each in enumerate(predictors)
            for code in range(len(each.levels) == 2, len(each.levels)) or [-1]
        ]
        self.sources = np.array([place for place, _, _ in columns])  # each column's predictor
        self.codes = np.array([code for _, code, _ in columns])
        self.names = [name for _, _, name in columns]

    def fit(self, x: Floats) -> Self:
        spread = self.spread(x)
        known = ~np.isnan(spread)
        self.mean = np.nansum(spread, axis=0) / np.maximum(known.sum(axis=0), 1)
        deviation = np.where(known, spread - self.mean, 0).std(axis=0)
        self.scale = np.where(deviation > 1e-12, deviation, np.inf)  # what never varied counts for nothing
        self.gappy = np.flatnonzero(np.isnan(x).any(axis=0) & self.mark_gaps)
        return self

    def transform(self, x: Floats) -> Floats:
        standard = np.nan_to_num((self.spread(x) - self.mean) / self.scale)
        return np.hstack([standard, np.isnan(x[:, self.gappy])])

    def spread(self, x: Floats) -> Floats:
        """A column for each of `names`, in its own units, with the gaps left in."""
        source = x[:, self.sources]
        return np.where((self.codes < 0) | np.isnan(source), source, source == self.codes)
