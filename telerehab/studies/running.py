"""A study from files to files. Whatever can be refused is refused before the slow fit."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from predictors.cohort import CannotLearn
from predictors.folds import Progress
from predictors.study import study
from telerehab.studies.choosing import choose
from telerehab.studies.newcomers import Newcomers, cautions
from telerehab.studies.telling import Result
from telerehab.tables.errors import TableError
from telerehab.tables.reading import Table


class Refused(Exception):
    """Names the file and the cause, in one line."""


def run_study(
    *,
    file: Path,
    outcome: str,
    predictors: Sequence[str],
    method: str,
    report: Path | None,
    predict: Path | None,
    out: Path | None,
    progress: Progress,
) -> Result:
    _require_writable([path for path in (report, out) if path], [path for path in (file, predict) if path])
    with _about(file):
        choice = choose(Table(file), outcome, predictors)
    if predict:
        with _about(predict):
            newcomers = Newcomers.read(Table(predict), choice.cohort.predictors)
    with _about(file):
        found = study(choice.cohort, method, progress)
    notes = [*choice.notes, *found.notes]
    if predict and out:
        forecasts = found.model.forecast(newcomers.rows)
        notes += cautions(forecasts)
        _write(out, newcomers.as_csv(forecasts))
    result = Result(file.name, choice, found, notes)
    if report:
        _write(report, result.as_page())
    return result


def _require_writable(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    for place, path in enumerate(outputs):
        with _about(path):
            if any(_same(path, other) for other in [*inputs, *outputs[:place]]):
                raise Refused(f"{path}: It would overwrite another of this study's files. Choose a new name.")
            if not path.parent.is_dir():
                raise Refused(f"{path}: It cannot be written, as there is no folder {path.parent}.")
            if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
                raise Refused(f"{path}: It cannot be written, as it is a folder or you lack permission.")


def _same(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


def _write(path: Path, text: str) -> None:
    with _about(path):
        path.write_text(text, encoding="utf-8", newline="")


@contextmanager
def _about(path: Path) -> Iterator[None]:
    try:
        yield
    except (TableError, CannotLearn) as error:
        raise Refused(f"{path}: {error}") from None
    except OSError as error:
        raise Refused(f"{path}: {error.strerror}.") from None
