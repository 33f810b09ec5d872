"""Why a task is in a session, and why at that level."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from planner.difficulty import Flag
from planner.profiles import Profile
from telerehab.clinics.words import RATING_NAMES, SUBFUNCTION_NAMES
from telerehab.therapy.models import Item


def why_this_task(item: Item, profile: Profile) -> str:
    if item.by_therapist:
        return _("A therapist chose it.")
    return " ".join(_suitability(item.task_reasons, item.task.subfunction, profile))


def why_this_level(item: Item) -> str:
    return " ".join(_difficulty(item.difficulty_reasons, pinned=item.pinned))


def trial_address(slug: str, parameters: Mapping[str, Any]) -> str:
    """Where staff can play a task without a patient."""
    return reverse("play", query={"try": slug, "setting": json.dumps(parameters)})


def _suitability(reasons: Mapping[str, Any], subfunction: str, profile: Profile) -> Iterator[str]:
    rating = RATING_NAMES[round(profile[subfunction])]
    yield _("%(subfunction)s is rated %(rating)s.") % {
        "subfunction": SUBFUNCTION_NAMES[subfunction],
        "rating": rating.lower(),
    }
    yield [
        _("It is in the best-suited quarter of tasks for this patient."),
        _("It is in the second quarter by suitability."),
        _("It is in the third quarter by suitability, and adds variety."),
        _("It is in the least suited quarter, and adds variety."),
    ][int(reasons["quartile"]) - 1]
    yield _("Clinical fit %(clinical).3g.") % reasons
    if reasons["usage"]:
        yield _("Among similar patients: usage %(usage)d of 4, improvement %(improvement).1f of 4.") % reasons


def _difficulty(reasons: Mapping[str, Any], *, pinned: bool) -> Iterator[str]:
    if pinned:
        yield _("A therapist has pinned this setting.")
    elif not reasons:
        yield _("The level is being worked out.")
    elif reasons["policy"] == "adaptive" and not reasons["flag"]:
        yield _("This setting is the likeliest to score in the therapeutic range.")
    elif reasons["policy"] == "ita":
        yield (
            _("By the ITA rule, impairment level %(level)d takes difficulty quartile %(quartile)d.") % reasons
        )
        if reasons["mers"] is not None:
            yield _("Earlier scores in this subfunction average %(mers).0f%%.") % reasons
    if reasons.get("flag") == Flag.TOO_HARD:
        yield _("Even its easiest setting is probably too hard.")
    if reasons.get("flag") == Flag.TOO_EASY:
        yield _("Even its hardest setting is probably too easy.")
    if expected := reasons.get("expected"):
        yield _("Expect about %(score)d%%, and %(low)d-%(high)d%% eight times in ten.") % expected
