"""A model's figures of merit, in plain words."""

from collections.abc import Mapping

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from predictors.report import Table
from telerehab.charts.drawing import decimals

SHARES = {"balanced_accuracy", "interval_coverage"}
MEANINGS = {
    "mae": (_("Typical error (MAE)"), _("How far a prediction is from the truth, on average.")),
    "baseline_mae": (_("Error knowing nothing"), _("The same, if everyone is given the median.")),
    "r2": (_("Variation explained (R2)"), _("1 is perfect, and 0 is no better than the mean.")),
    "interval_coverage": (_("Within the 80% interval"), _("How often the truth fell inside it.")),
    "interval_width": (_("Width of that interval"), _("From its low end to its high end, on average.")),
    "auc": (_("Ranking (AUC)"), _("How well it tells the classes apart: 0.5 is chance, and 1 is perfect.")),
    "balanced_accuracy": (
        _("Balanced accuracy"),
        _("How often it is right, with each class counting alike."),
    ),
    "brier": (_("Probability error (Brier)"), _("0 is perfect.")),
    "baseline_brier": (_("Error knowing nothing"), _("The same, if everyone is given each class's share.")),
    "calibration_slope": (
        _("Calibration slope"),
        _("1 if the probabilities mean what they say. Less is too bold, and more too timid."),
    ),
}


def figures_table(metrics: Mapping[str, float]) -> Table:
    """A method's own figures come last, and are explained in its sections."""
    rows = []
    for code in [
        *(each for each in MEANINGS if each in metrics),
        *(each for each in metrics if each not in MEANINGS),
    ]:
        name, meaning = MEANINGS.get(code, (code.replace("_", " ").capitalize(), ""))
        value = metrics[code]
        rows.append(
            (str(name), f"{value:.0%}" if code in SHARES else f"{value:,.{decimals(value)}f}", str(meaning))
        )
    return Table([gettext("Figure"), gettext("Value"), gettext("What it means")], rows)
