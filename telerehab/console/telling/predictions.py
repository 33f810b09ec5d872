from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from telerehab.measures.models import Measure
from telerehab.outcomes import cognition
from telerehab.outcomes.models import Outcome, Prediction, measures_of
from telerehab.patients.models import Patient


@dataclass(frozen=True)
class Told:
    outcome: Outcome
    headline: str
    detail: str
    reasons: list[str]
    missing: list[str]
    outside: list[str]
    uncertain: bool


def predictions_of(patient: Patient) -> list[Told]:
    predictions = {each.outcome: each for each in patient.predictions.all()}
    outcomes, measures = Outcome.registry(patient.clinic_id), measures_of(patient.clinic_id)
    return [
        _tell(predictions[code], outcome, measures)
        for code, outcome in outcomes.items()
        if code in predictions
    ]


def _tell(prediction: Prediction, outcome: Outcome, measures: Mapping[str, Measure]) -> Told:
    names = cognition.NAMES | {code: each.name for code, each in measures.items()}
    if chances := prediction.probabilities:
        likeliest = prediction.explains or prediction.value
        headline = _("%(chance)s chance of “%(answer)s”") % {
            "chance": _chance(chances[likeliest]),
            "answer": likeliest,
        }
        detail = (
            ", ".join(f"{name} {_chance(chance)}" for name, chance in chances.items())
            if len(chances) > 2
            else ""
        )
    else:
        headline = f"{_figure(prediction.value)} {measures[outcome.target].plain_unit}"
        detail = _("Eight in ten such patients reach %(low)s to %(high)s.") % {
            "low": _figure(prediction.low),
            "high": _figure(prediction.high),
        }
    return Told(
        outcome,
        headline,
        detail,
        list(_reasons(prediction, names)),
        [names[code] for code in prediction.missing],
        [names[code] for code in prediction.outside_training],
        prediction.uncertain,
    )


def _reasons(prediction: Prediction, names: Mapping[str, str]) -> Iterator[str]:
    for each in prediction.contributions:
        size = abs(each["effect"])
        if prediction.probabilities and size < 0.005:
            continue
        sentence = (
            _("%(name)s (%(value)s) raises it by %(size)s")
            if each["effect"] > 0
            else _("%(name)s (%(value)s) lowers it by %(size)s")
        )
        yield sentence % {
            "name": names[each["predictor"]],
            "value": _figure(each["value"]),
            "size": f"{size:.0%}" if prediction.probabilities else _figure(size),
        }


def _chance(chance: float) -> str:
    """No model here knows enough to say never or always."""
    return f"{min(0.99, max(0.01, chance)):.0%}"


def _figure(value: Any) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if abs(value) >= 10 else f"{round(value, 2):z.2g}"
