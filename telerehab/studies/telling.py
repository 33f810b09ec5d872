"""A study's result, told three ways: as JSON, as text and as a page."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from django.template.loader import render_to_string

from predictors.report import Table
from predictors.study import Study
from telerehab.charts.drawing import decimals
from telerehab.studies.choosing import Choice

SHARES = {"balanced_accuracy", "interval_coverage"}
MEANINGS = {
    "mae": ("Typical error (MAE)", "How far a prediction is from the truth, on average."),
    "baseline_mae": ("Error knowing nothing", "The same, if everyone is given the median."),
    "r2": ("Variation explained (R2)", "1 is perfect, and 0 is no better than the mean."),
    "interval_coverage": ("Within the 80% interval", "How often the truth fell inside it."),
    "interval_width": ("Width of that interval", "From its low end to its high end, on average."),
    "auc": ("Ranking (AUC)", "How well it tells the classes apart: 0.5 is chance, and 1 is perfect."),
    "single_imputation_auc": ("AUC, imputing once", "The AUC if each gap is filled with one value."),
    "balanced_accuracy": ("Balanced accuracy", "How often it is right, with each class counting alike."),
    "brier": ("Probability error (Brier)", "0 is perfect."),
    "baseline_brier": ("Error knowing nothing", "The same, if everyone is given each class's share."),
    "calibration_slope": (
        "Calibration slope",
        "1 if the probabilities mean what they say; less if too bold.",
    ),
}


@dataclass(frozen=True)
class Result:
    file_name: str
    choice: Choice
    study: Study
    notes: list[str]

    @property
    def verdict(self) -> str:
        if self.study.verdict.useful:
            return "Useful: for patients it had not seen, the model clearly beats knowing nothing."
        return f"Not shown to be useful. {self.study.verdict.reason}"

    @property
    def figures(self) -> list[tuple[str, str, str]]:
        """Name, value and meaning. A method's own figures are explained in its sections."""
        rows = []
        for code, value in self.study.metrics.items():
            name, meaning = MEANINGS.get(code, (code.replace("_", " ").capitalize(), ""))
            rows.append(
                (name, f"{value:.0%}" if code in SHARES else f"{value:,.{decimals(value)}f}", meaning)
            )
        return rows

    def as_json(self) -> dict[str, Any]:
        return {
            "rows": self.study.rows,
            "method": self.study.method,
            "useful": bool(self.study.verdict.useful),
            "metrics": self.study.metrics,
            "reason": self.study.verdict.reason,
            "validation": self.study.validation,
            "notes": self.notes,
            "outcome": self.choice.outcome,
            "classes": list(self.study.model.classes),
            "predictors": self.choice.cohort.names,
            "left_out": self.choice.left_out,
        }

    def as_text(self) -> str:
        study = self.study
        lines = [
            f"{self.choice.outcome}, from {study.rows:,} rows of {self.file_name}, by method {study.method}",
            self.verdict,
            "",
            *(f"  {name:<26}{value:>8}  {meaning}".rstrip() for name, value, meaning in self.figures),
            "",
            f"Validation: {study.validation}",
            *([f"Classes: {', '.join(study.model.classes)}"] if study.model.classes else []),
            f"Predictors: {', '.join(self.choice.cohort.names)}",
            *(f"Left out {name}: {why}." for name, why in self.choice.left_out.items()),
            *self.notes,
        ]
        return "\n".join(lines)

    def as_page(self) -> str:
        context = {
            "result": self,
            "study": self.study,
            "charts_css": files("telerehab.charts")
            .joinpath("static/charts/charts.css")
            .read_text(encoding="utf-8"),
            "figures": Table(["Figure", "Value", "What it means"], self.figures),
            "left_out": Table(["Column left out", "Why"], list(self.choice.left_out.items())),
        }
        return render_to_string("studies/report.html", context)
