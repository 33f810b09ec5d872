"""Each tag takes a dataclass of `predictors.report`, or its JSON. Pages link charts/charts.css."""

from collections.abc import Sequence
from typing import Any

from django import template

from predictors.report import Plot, Section, Table
from telerehab.charts.drawing import Json, plot_context, table_context

register = template.Library()


@register.inclusion_tag("charts/plot.html")
def chart_plot(
    plot: Plot | Json, y_range: Sequence[float] | None = None, x_dates: str = ""
) -> dict[str, Any]:
    """With `x_dates`, a format such as "j M", each x is a date's `toordinal()`."""
    return plot_context(plot, y_range, x_dates)


@register.inclusion_tag("charts/table.html")
def chart_table(table: Table | Json) -> dict[str, Any]:
    return table_context(table)


@register.inclusion_tag("charts/section.html")
def chart_section(section: Section | Json) -> dict[str, Any]:
    return {"section": section}
