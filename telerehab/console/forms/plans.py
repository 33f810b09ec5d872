from typing import Any
from uuid import UUID

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from planner.tasks import Task, Value
from telerehab.catalog.models import TaskVersion
from telerehab.clinics.words import SUBFUNCTION_NAMES
from telerehab.console.forms.base import Form
from telerehab.patients.models import Patient
from telerehab.therapy.actions.items import MOST_ITEMS
from telerehab.therapy.choosing import unsuitable_for


def task_choices(patient: Patient) -> list[tuple[Any, list[tuple[str, str]]]]:
    """Those that the patient may be given, by subfunction."""
    versions = TaskVersion.latest_of(patient.clinic_id).filter(task__retired=False).order_by("name")
    unsuitable = unsuitable_for(patient)
    groups: dict[str, list[tuple[str, str]]] = {code: [] for code in SUBFUNCTION_NAMES}
    for each in versions.exclude(task__in=patient.exclusions.values("task")):
        label = gettext("%(name)s, %(minutes)d min") % {"name": each.name, "minutes": each.minutes}
        if each.task.slug in unsuitable:
            label = gettext("%(task)s (ruled out by a limit)") % {"task": label}
        groups[each.subfunction].append((each.task.slug, label))
    return [(SUBFUNCTION_NAMES[code], tasks) for code, tasks in groups.items() if tasks]


class TaskChoiceForm(Form):
    def __init__(self, *, patient: Patient, **options: Any) -> None:
        super().__init__(**options)
        self.fields["task"] = forms.ChoiceField(label=_("Task"), choices=task_choices(patient))


class SettingForm(Form):
    """One of each of a task's parameters."""

    def __init__(self, *, task: Task, configuration: int = 0, **options: Any) -> None:
        super().__init__(**options)
        self.task = task
        for place, (parameter, level) in enumerate(
            zip(task.parameters, task.levels[configuration], strict=True)
        ):
            self.fields[f"parameter_{place}"] = forms.TypedChoiceField(
                label=parameter.name.replace("_", " ").capitalize(),
                choices=list(enumerate(map(str, parameter.values))),
                coerce=int,
                initial=int(level),
            )

    @property
    def parameters(self) -> dict[str, Value]:
        levels = self.cleaned_data.values()
        return {
            each.name: each.values[level] for each, level in zip(self.task.parameters, levels, strict=True)
        }


class ItemChangeForm(Form):
    """Its buttons each send one of these."""

    position = forms.IntegerField(min_value=1, max_value=MOST_ITEMS, required=False)
    pinned = forms.NullBooleanField(required=False)
    remove = forms.BooleanField(required=False)
    exclude = forms.BooleanField(required=False)


def reviewed(token: str) -> tuple[UUID, int]:
    """A block and the revision that was on the page."""
    block, _, revision = token.partition(":")
    try:
        return UUID(block), int(revision)
    except ValueError:
        raise forms.ValidationError(gettext("Reload the page and try again.")) from None
