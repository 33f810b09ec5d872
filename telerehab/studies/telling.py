"""A study's result, told three ways: as JSON, as text and as a page."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from django.template.loader import render_to_string

from predictors.report import Table
from predictors.study import Study
from telerehab.charts.figures import figures_table
from telerehab.studies.choosing import Choice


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
            *(
                f"  {name:<26}{value:>8}  {meaning}".rstrip()
                for name, value, meaning in figures_table(study.metrics).rows
            ),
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
            "figures": figures_table(self.study.metrics),
            "left_out": Table(["Column left out", "Why"], list(self.choice.left_out.items())),
        }
        return render_to_string("studies/report.html", context)
