"""From a table to a cohort: the outcome, the predictors, and what is left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from predictors.cohort import CannotLearn, Cohort, Value
from telerehab.studies.columns import Column, columns_of, folded
from telerehab.studies.names import Timed, is_patient_id, words
from telerehab.tables.errors import TableError, quoted
from telerehab.tables.reading import Table

YES = {"yes", "y", "true", "t", "si", "sí", "ja", "oui", "positive", "present"}
YES |= {"independent", "improved", "good", "high", "success"}
NO = {"no", "n", "not", "non", "none", "false", "nein", "negative", "absent", "unable", "poor", "low"}


@dataclass(frozen=True)
class Choice:
    outcome: str
    cohort: Cohort
    left_out: dict[str, str]  # why, by column
    notes: list[str]


def choose(table: Table, outcome: str, predictors: Sequence[str]) -> Choice:
    """With no `predictors`, every fit column is one. Raises TableError and CannotLearn."""
    outcome, named = table.require(outcome), [table.require(name) for name in predictors]
    columns = columns_of(table)
    outcomes, classes = _outcomes(columns[outcome])
    kept = [place for place, value in enumerate(outcomes) if value is not None]
    values, left_out, notes = _predictors(columns, outcome, named)
    if gaps := len(outcomes) - len(kept):
        notes.append(f"Rows left out because the outcome is empty: {gaps:,} of {len(outcomes):,}.")
    if patients := _patients(columns, kept):
        notes.append(
            f"The rows are of {len(set(patients)):,} patients. Validation keeps each one's together."
        )
    cohort = Cohort.of(
        [{name: column[place] for name, column in values.items()} for place in kept],
        [outcomes[place] for place in kept],
        classes=classes,
        baseline=None if classes else _baseline(outcome, [n for n in values if columns[n].holds_numbers]),
        patients=patients,
    )
    if cohort.baseline:
        notes.append(f"{cohort.baseline} is taken as the outcome's earlier score.")
    left_out |= {name: "it is the same for everyone" for name in values if name not in cohort.names}
    return Choice(outcome, cohort, left_out, notes)


def _outcomes(column: Column) -> tuple[list[Value], list[str]]:
    """The values, and their classes unless they are a quantity."""
    if not column.counts or column.holds_dates:
        raise TableError(f"The outcome {'holds dates' if column.counts else 'is empty'}.", column=column.name)
    values = column.values()
    distinct = {value for value in values if value is not None}
    if not column.holds_numbers:
        return values, sorted(map(str, distinct), key=_yes_last if len(distinct) == 2 else folded)
    if len(distinct) != 2:
        return values, []
    labels: dict[Value, str] = {number: f"{number:.15g}" for number in sorted(distinct, key=float)}
    return [labels.get(value) for value in values], list(labels.values())


def _yes_last(label: str) -> tuple[int, str]:
    first = set(words(label)[:1])
    return bool(first & YES or label == "+") - bool(first & NO), folded(label)


def _predictors(
    columns: Mapping[str, Column], outcome: str, named: Sequence[str]
) -> tuple[dict[str, list[Value]], dict[str, str], list[str]]:
    """Their values, why others are left out, and warnings."""
    values, left_out, notes = {}, {}, []
    for name in dict.fromkeys(named) or [name for name in columns if name != outcome]:
        unfit = "it is the outcome" if name == outcome else columns[name].unfit_because
        leak = Timed.of(name).gives_away(Timed.of(outcome))
        if unfit:
            left_out[name] = unfit
        elif leak and not named:
            left_out[name] = f"{leak}; name it in --predictors if it is known beforehand"
        else:
            values[name] = columns[name].values()
            if leak:
                notes.append(f"{name} is used as asked, but {leak}, which would flatter the model.")
            elif not named and Timed.of(name).may_follow(Timed.of(outcome)):
                notes.append(f"{name} looks measured after the start. Check that it is known beforehand.")
    if not values:
        reasons = "".join(f" {quoted(name)}: {why}." for name, why in list(left_out.items())[:5])
        raise CannotLearn(f"No column can be a predictor.{reasons}")
    return values, left_out, notes


def _patients(columns: Mapping[str, Column], kept: Sequence[int]) -> list[str] | None:
    """Whose each row is, if anyone has several. A row with no id is a patient of its own."""
    for column in columns.values():
        if is_patient_id(column.name):
            patients = [folded(column.cells[place]) or f"row {place}" for place in kept]
            if len(set(patients)) < len(patients):
                return patients
    return None


def _baseline(outcome: str, predictors: Sequence[str]) -> str | None:
    """The latest of the outcome's earlier scores."""
    earlier = [name for name in predictors if Timed.of(name).is_earlier_score_of(Timed.of(outcome))]
    return max(earlier, key=lambda name: Timed.of(name).time, default=None)
