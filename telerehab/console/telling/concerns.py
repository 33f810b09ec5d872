from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from telerehab.therapy.models import Concern

Kind = Concern.Kind


def describe(concern: Concern) -> str:
    return str(_sentence(concern) % concern.detail)


def _sentence(concern: Concern) -> str:
    left = concern.detail.get("left", 0)
    match Kind(concern.kind):
        case Kind.SUDDEN_DROP:
            return _("Scored %(score)d%%, against a usual %(usual)d%%. Ask how they are.")
        case Kind.WAITING:
            return _("Nothing to play until block %(number)d is approved.")
        case Kind.NOTHING_TO_PLAN if concern.detail["lacks_tasks"]:
            return _("No allowed task fits a session. Allow more tasks, or lengthen the sessions.")
        case Kind.NOTHING_TO_PLAN:
            return _("The next session is empty. Add tasks to it.")
        case Kind.LOW_SCORES:
            return _("Below the range for %(sessions)d sessions, averaging %(score)d%%.")
        case Kind.TO_APPROVE:
            return ngettext(
                "Block %(number)d is drafted. %(left)d approved session is left.",
                "Block %(number)d is drafted. %(left)d approved sessions are left.",
                left,
            )
        case Kind.SILENT:
            return _("No results for a week or more. Check on them and their device.")
        case Kind.APP_PROBLEM:
            return _("Their app has skipped a task that it lacks, or holds a refused result.")
        case Kind.RUNNING_OUT:
            return ngettext(
                "%(left)d session is left. Extend the treatment, or book the POST.",
                "%(left)d sessions are left. Extend the treatment, or book the POST.",
                left,
            )
        case Kind.POST_DUE:
            return _("The treatment has ended. Record the POST assessment.")
