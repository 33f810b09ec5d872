import re
from dataclasses import asdict
from datetime import date

import pytest
from django.template import Context, Template

from predictors.report import Plot, Section, Series, Table


def drawn(tag, **context):
    return Template("{% load charts %}{% " + tag + " %}").render(Context(context))


def texts(svg):
    return re.findall(r">([^<]+)</text>", svg)


def test_a_section_draws_the_same_from_its_json():
    plot = Plot(
        "x", "y", [Series("<b>", [[0, 1, 2], [1, 2, 3]], "band"), Series("Mean", [[0, 1.5], [1, 2.5]])]
    )
    section = Section(
        "Title", "Text", [Table(["Name", "Size"], [["a", -1.0], ["b", 3.0], ["c", None]], 1)], [plot]
    )
    page = drawn("chart_section section", section=section)
    assert page == drawn("chart_section section", section=asdict(section))
    assert 'points="64.0,272.0 452.0,142.0 452.0,12.0 64.0,142.0"' in page
    assert re.findall(r'<rect x="(.*?)" width="(.*?)"', page) == [("0.0", "25.0"), ("25.0", "75.0")]
    assert not re.search("<b>|style=", page)


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        ([0.02, 0.97], "0.0 0.2 0.4 0.6 0.8 1.0"),
        ([-900, 2500], "-1,000 0 1,000 2,000 3,000"),
        ([0], "-1.0 -0.5 0.0 0.5 1.0"),
    ],
)
def test_ticks_are_round(values, ticks):
    plot = Plot("x", "y", [Series("s", [[0, value] for value in values])])
    assert texts(drawn("chart_plot plot", plot=plot))[: len(ticks.split())] == ticks.split()


def test_a_fixed_range_and_dates():
    plot = Plot("Day", "Score", [Series("s", [[date(2027, 3, day).toordinal(), 50] for day in (1, 3)])])
    svg = drawn('chart_plot plot y_range=scale x_dates="j M"', plot=plot, scale=(0, 100))
    assert texts(svg) == ["0", "20", "40", "60", "80", "100", "1 Mar", "2 Mar", "3 Mar", "Day", "Score"]


def test_an_empty_plot_says_so():
    assert "nothing to draw" in drawn("chart_plot plot", plot=Plot("x", "y", [Series("s", [])]))
