"""Each kind of data that goes in and out. A module gives its `fields`, how to `save` them, and its `rows`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from telerehab.clinics.models import Clinic
from telerehab.exchange.batch import Batch
from telerehab.exchange.fields import Field
from telerehab.exchange.kinds import (
    assessments,
    measurements,
    measures,
    norms,
    patients,
    results,
    steps,
    tasks,
)
from telerehab.exchange.sheet import Entry


@dataclass(frozen=True)
class Kind:
    label: Any
    fields: Callable[[Clinic], list[Field]]
    save: Callable[[Batch, Any, Iterator[Entry]], None]  # the entries of one patient, test, task or measure
    grouped_by: str = "reference"
    section: str | None = None  # of a file that holds several tables


KINDS = {
    "patients": Kind(_("Patients"), patients.fields, patients.save),
    "assessments": Kind(_("Assessments"), assessments.fields, assessments.save),
    "measurements": Kind(_("Measurements"), measurements.fields, measurements.save),
    "steps": Kind(_("Daily steps"), steps.fields, steps.save, section="Activities"),
    "results": Kind(_("Task results"), results.fields, results.save),
    "norms": Kind(_("Norms"), norms.fields, norms.save, "test"),
    "tasks": Kind(_("Tasks"), tasks.fields, tasks.save, "slug"),
    "measures": Kind(_("Your own measures"), measures.fields, measures.save, "code"),
}
