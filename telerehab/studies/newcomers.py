"""The patients to predict for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from predictors.cohort import Predictor, Row
from predictors.model import Forecast
from telerehab.studies.columns import Column, columns_of
from telerehab.studies.names import is_patient_id
from telerehab.tables.reading import Table
from telerehab.tables.writing import csv_text


@dataclass(frozen=True)
class Newcomers:
    rows: list[Row]
    ids: Column | None

    @classmethod
    def read(cls, table: Table, predictors: Sequence[Predictor]) -> Self:
        """Each predictor is read as it was in training. Raises TableError."""
        spelled = [table.require(each.name) for each in predictors]
        columns = columns_of(table)
        values = {
            each.name: columns[name].labels(each.levels) if each.levels else columns[name].numbers()
            for each, name in zip(predictors, spelled, strict=True)
        }
        ids = [column for name, column in columns.items() if name not in spelled and column.is_id]
        return cls(
            [dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True)],
            max(ids, key=lambda column: is_patient_id(column.name), default=None),
        )

    def as_csv(self, forecasts: Sequence[Forecast]) -> str:
        answers = [_answer(forecast) for forecast in forecasts]
        lines: list[list[object]] = [[*answers[0]], *(list(answer.values()) for answer in answers)]
        if self.ids:
            lines = [
                [first, *line] for first, line in zip([self.ids.name, *self.ids.cells], lines, strict=True)
            ]
        return "".join(csv_text(lines))


def cautions(forecasts: Sequence[Forecast]) -> list[str]:
    """What the predictions' own file has no column for."""
    kinds = {
        "lack a predictor": [each.missing for each in forecasts if each.missing],
        "have a value beyond those seen in training": [each.outside for each in forecasts if each.outside],
    }
    return [
        f"Of the {len(forecasts):,} rows predicted, {len(rows):,} {kind}: "
        f"{', '.join(sorted({name for names in rows for name in names}))}."
        for kind, rows in kinds.items()
        if rows
    ]


def _answer(forecast: Forecast) -> dict[str, object]:
    answer: dict[str, object] = {"prediction": forecast.value}
    if forecast.chances:
        answer |= {f"p_{name}": chance for name, chance in forecast.chances.items()}
    else:
        answer |= {"low": forecast.low, "high": forecast.high}
    return {name: float(f"{cell:.8g}") if isinstance(cell, float) else cell for name, cell in answer.items()}
