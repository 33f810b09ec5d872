"""Round ticks, and where a value falls between them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

MOST_STEPS = 6


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    step: float
    start: float  # where `low` and `high` are drawn
    end: float

    @classmethod
    def over(
        cls, values: Sequence[float], start: float, end: float, *, exact: bool = False, whole: bool = False
    ) -> Self:
        """It reaches out to the next ticks unless `exact`. With `whole`, no tick is a fraction."""
        low, high = min(values, default=0), max(values, default=1)
        if math.isclose(low, high):
            margin = 1 if whole else abs(low) / 10 or 1
            low, high = low - margin, high + margin
        least = max((high - low) / MOST_STEPS, whole)
        power = 10.0 ** math.floor(math.log10(least))
        step = next(each * power for each in (1, 2, 5, 10) if each * power >= least * (1 - 1e-9))
        if not exact:
            low, high = math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step
        return cls(low, high, step, start, end)

    @property
    def ticks(self) -> list[float]:
        first, last = math.ceil(self.low / self.step - 1e-9), math.floor(self.high / self.step + 1e-9)
        return [count * self.step for count in range(first, last + 1)]

    def label(self, tick: float) -> str:
        return f"{tick:,.{max(0, -math.floor(math.log10(self.step)))}f}"

    def place(self, value: float) -> str:
        """As text, which no locale can give a decimal comma. A value beyond the axis sits at its end."""
        share = min(1, max(0, (value - self.low) / (self.high - self.low)))
        return f"{self.start + share * (self.end - self.start):.1f}"
