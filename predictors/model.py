"""A fitted model: what it forecasts for a patient, and how it is stored."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import sklearn
import skops.io
from threadpoolctl import ThreadpoolController

from predictors.cohort import Floats, Predictor, Row, encode
from predictors.contributions import shapley
from predictors.folds import answers
from predictors.intervals import Intervals

FORMAT = f"1 scikit-learn {sklearn.__version__}"  # a model stored under another must be trained again
TRUSTED = ("predictors.", "sklearn.", "numpy.", "scipy.")
UNCERTAIN_BAND = 0.35, 0.65
THREADS = ThreadpoolController()  # the work is too small to gain from threads, which can hang after a fork


@dataclass
class Forecast:
    value: float | str  # the number, or the likeliest class
    low: float | None = None  # an 80% interval, for a number
    high: float | None = None
    chances: dict[str, float] = field(default_factory=dict)
    # Largest first: how far each predictor moves the number, or the chance of `explains`, from the usual.
    contributions: dict[str, float] = field(default_factory=dict)
    explains: str | None = None
    missing: list[str] = field(default_factory=list)
    outside: list[str] = field(default_factory=list)  # predictors beyond what training saw
    in_band: bool = False  # too near an even chance to call

    @property
    def uncertain(self) -> bool:
        return self.in_band or bool(self.outside)


@dataclass
class Model:
    estimator: Any
    predictors: Sequence[Predictor]
    reference: Floats  # rows of real patients, so a stored model is patient data
    classes: Sequence[str] = ()
    band: tuple[float, float] = UNCERTAIN_BAND
    bounds: tuple[float, float] = (0, 1)
    intervals: Intervals | None = None

    def answer(self, x: Floats) -> Floats:
        with THREADS.limit(limits=1):
            return answers(self.estimator, x).clip(*self.bounds)

    def forecast(self, rows: Sequence[Row], *, explain: bool = False) -> list[Forecast]:
        if not rows:
            return []
        x = encode(rows, self.predictors)
        answered = self.answer(x)
        if self.intervals:
            ends = self.intervals.around(answered, self.bounds)
            forecasts = [Forecast(*each) for each in np.column_stack([answered, *ends]).tolist()]
        else:
            forecasts = [self._of_classes(chances) for chances in answered.tolist()]
        for forecast, row in zip(forecasts, rows, strict=True):
            for each in self.predictors:
                if (value := row.get(each.name)) is None:
                    forecast.missing.append(each.name)
                elif not each.covers(value):
                    forecast.outside.append(each.name)
        if explain:
            for forecast, shares in zip(forecasts, shapley(self.answer, x, self.reference), strict=True):
                self._explain(forecast, shares)
        return forecasts

    def _of_classes(self, chances: list[float]) -> Forecast:
        low, high = self.band
        return Forecast(
            self.classes[chances.index(max(chances))],
            chances=dict(zip(self.classes, chances, strict=True)),
            in_band=low < chances[1] < high if len(chances) == 2 else max(chances) < 0.5,
        )

    def _explain(self, forecast: Forecast, shares: Floats) -> None:
        if self.classes:
            forecast.explains = self.classes[1] if len(self.classes) == 2 else str(forecast.value)
            shares = shares[:, self.classes.index(forecast.explains)]
        order = np.argsort(-np.abs(shares), kind="stable")
        forecast.contributions = {self.predictors[place].name: float(shares[place]) for place in order}

    def dumps(self) -> bytes:
        return bytes(skops.io.dumps(self, compression=zipfile.ZIP_DEFLATED, compresslevel=1))

    @classmethod
    def loads(cls, stored: bytes) -> Self:
        """Unlike a pickle, it can build nothing but models and arrays."""
        trusted = [name for name in skops.io.get_untrusted_types(data=stored) if name.startswith(TRUSTED)]
        model: Self = skops.io.loads(stored, trusted=trusted)
        return model
