"""What a validation shows, as plain data for any face to draw. It needs no scikit-learn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

Cell = str | float | None
MOST_POINTS = 400


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[Sequence[float]]  # x and y; for a band x, low and high
    style: Literal["line", "points", "guide", "band"] = "line"

    @classmethod
    def of(cls, name: str, x: Iterable[float], y: Iterable[float], **options: Any) -> Self:
        """Thinned and rounded, so that a report stays small."""
        points = [[float(f"{a:.4g}"), float(f"{b:.4g}")] for a, b in zip(x, y, strict=True)]
        step = len(points) // MOST_POINTS + 1
        return cls(name, points[:-1:step] + points[-1:], **options)


@dataclass(frozen=True)
class Plot:
    x_label: str
    y_label: str
    series: Sequence[Series]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]  # finite numbers only, since they are stored as JSON
    bars: int | None = None  # the column that is also drawn as bars


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    tables: Sequence[Table] = field(default_factory=list)
    plots: Sequence[Plot] = field(default_factory=list)
