"""From a report's data to what its templates draw."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import date
from itertools import count
from typing import Any

from django.utils import dateformat

from predictors.report import Cell, Plot, Table
from telerehab.charts.axes import Axis

LEFT, RIGHT, TOP, BOTTOM = 64, 452, 12, 272  # of the frame, in the view box of plot.html
COLOURS = 6  # in charts.css
MOST_MARKED = 30  # points on a line
LAYERS = ("band", "guide", "line", "points")  # from back to front

Json = Mapping[str, Any]


def plot_context(plot: Plot | Json, y_range: Sequence[float] | None, x_dates: str) -> dict[str, Any]:
    data = asdict(plot) if isinstance(plot, Plot) else plot
    series = [each for each in data["series"] if each["points"]]
    xs = [point[0] for each in series for point in each["points"]]
    ys = [value for each in series for point in each["points"] for value in point[1:]]
    x = Axis.over(xs, LEFT, RIGHT, whole=bool(x_dates) or all(value % 1 == 0 for value in xs))
    y = Axis.over(y_range or ys, BOTTOM, TOP, exact=bool(y_range))
    colours = count()
    shapes = [
        _shape(each, x, y) | {"colour": None if each.get("style") == "guide" else next(colours) % COLOURS + 1}
        for each in series
    ]
    return {
        "x_label": data["x_label"],
        "y_label": data["y_label"],
        "x_ticks": [(x.place(tick), _day(tick, x_dates) if x_dates else x.label(tick)) for tick in x.ticks],
        "y_ticks": [(y.place(tick), y.label(tick)) for tick in y.ticks],
        "legend": shapes,
        "shapes": sorted(shapes, key=lambda shape: LAYERS.index(shape["style"])),
    }


def table_context(table: Table | Json) -> dict[str, Any]:
    data = asdict(table) if isinstance(table, Table) else table
    columns = [
        _column([row[place] for row in data["rows"]], barred=place == data.get("bars"))
        for place in range(len(data["header"]))
    ]
    numeric = [any(cell["is_number"] for cell in column) for column in columns]
    return {
        "header": list(zip(data["header"], numeric, strict=True)),
        "rows": list(zip(*columns, strict=True)),
    }


def decimals(size: float) -> int:
    """Enough for three figures."""
    return min(6, max(0, 2 - math.floor(math.log10(abs(size))))) if size else 0


def _day(ordinal: float, spelling: str) -> str:
    return dateformat.format(date.fromordinal(max(1, round(ordinal))), spelling)


def _shape(series: Json, x: Axis, y: Axis) -> dict[str, Any]:
    style, points = series.get("style", "line"), series["points"]
    outline = [(x.place(point[0]), y.place(point[1])) for point in points]
    if style == "band":
        outline += [(x.place(point[0]), y.place(point[2])) for point in reversed(points)]
    values = [value for point in points for value in point[1:]]
    return {
        "name": series["name"],
        "style": style,
        "outline": " ".join(map(",".join, outline)),
        "dots": outline if style == "points" or (style == "line" and len(points) <= MOST_MARKED) else [],
        "span": f"from {min(values):g} to {max(values):g}",
    }


def _column(cells: list[Cell], *, barred: bool) -> list[dict[str, Any]]:
    """Its numbers share their decimals. Its bars grow from zero, leftward if negative."""
    numbers = [cell for cell in cells if isinstance(cell, int | float)]
    low, high = min([0, *numbers]), max([0, *numbers])
    places = 0 if all(number % 1 == 0 for number in numbers) else decimals(max(-low, high))
    unit = 100 / (high - low or 1)

    def drawn(cell: Cell) -> dict[str, Any]:
        if cell is None or isinstance(cell, str):
            return {"text": cell or "", "is_number": False}
        bar = {"x": f"{(min(0, cell) - low) * unit:.1f}", "width": f"{abs(cell) * unit:.1f}"}
        if 0 < cell < 1e-4 and places:  # such as a p-value
            return {"text": "<0.0001", "is_number": True}
        # A small coefficient beside a large one must not be shown as zero.
        shown = max(places, decimals(cell) - 1) if abs(cell) >= 1e-4 and cell % 1 else places
        return {"text": f"{cell:z,.{shown}f}", "is_number": True, "bar": barred and bar}

    return [drawn(cell) for cell in cells]
