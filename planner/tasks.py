"""Tasks, and the configurations that their parameters allow.

A configuration is one value for each parameter. It goes by its number: its place among all
combinations, counting from 0, the easiest, with the last parameter changing fastest.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Value = bool | int | float | str
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


class NoSuchConfiguration(ValueError):
    pass


def identity(value: object) -> tuple[bool, object]:
    """JSON's equality: 3 is 3.0, but true is not 1."""
    return isinstance(value, bool), value


@dataclass(frozen=True)
class Parameter:
    name: str
    values: tuple[Value, ...]  # easiest first
    weights: tuple[float, ...]

    @cached_property
    def _levels(self) -> dict[tuple[bool, object], int]:
        return {identity(value): level for level, value in enumerate(self.values)}

    def level_of(self, value: object) -> int:
        try:
            return self._levels[identity(value)]
        except (KeyError, TypeError):  # a list or an object cannot be looked up
            raise NoSuchConfiguration(f"{self.name} must be one of {list(self.values)}.") from None


@dataclass(frozen=True, eq=False)
class Task:
    slug: str
    version: int
    subfunction: str
    minutes: int
    suitability: Mapping[str, int]  # an absent subfunction is 0
    parameters: tuple[Parameter, ...]

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(parameter.values) for parameter in self.parameters)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @cached_property
    def levels(self) -> Integers:
        """A row for each configuration: which value of each parameter it takes."""
        return np.indices(self.shape).reshape(len(self.shape), self.size).T

    @cached_property
    def weights(self) -> Floats:
        """The declared difficulty of each configuration: the sum of its values' weights."""
        total = np.zeros(self.size)
        for parameter, levels in zip(self.parameters, self.levels.T, strict=True):
            total += np.array(parameter.weights)[levels]
        return total

    def height_of(self, configuration: int) -> float:
        """Its declared difficulty, from 0 for the task's easiest to 1 for its hardest."""
        weights = self.weights
        return float((weights[configuration] - weights[0]) / (weights[-1] - weights[0] or 1))

    def values_of(self, configuration: int) -> dict[str, Value]:
        levels = self.levels[configuration]
        return {each.name: each.values[level] for each, level in zip(self.parameters, levels, strict=True)}

    @cached_property
    def _names(self) -> dict[str, None]:
        return dict.fromkeys(parameter.name for parameter in self.parameters)

    def configuration_of(self, values: Mapping[str, object]) -> int:
        if values.keys() != self._names.keys():
            raise NoSuchConfiguration(
                f"Version {self.version} of {self.slug} takes exactly {list(self._names)}."
            )
        number = 0
        for parameter in self.parameters:
            number = number * len(parameter.values) + parameter.level_of(values[parameter.name])
        return number

    def beyond(self, configuration: int, *, harder: bool) -> Integers:
        """The other configurations that move no parameter the wrong way."""
        steps = (self.levels - self.levels[configuration]) * (1 if harder else -1)
        return np.flatnonzero((steps >= 0).all(axis=1) & steps.any(axis=1))
