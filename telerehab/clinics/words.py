"""The clinic's words, ready for translation."""

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from planner.ranges import Range

SUBFUNCTION_NAMES = {
    "sustained_attention": _("Sustained attention"),
    "selective_attention": _("Selective attention"),
    "divided_attention": _("Divided attention"),
    "visual_memory": _("Visual memory"),
    "verbal_memory": _("Verbal memory"),
    "working_memory": _("Working memory"),
    "planning": _("Planning"),
    "inhibition": _("Inhibition"),
    "flexibility": _("Flexibility"),
    "sequencing": _("Sequencing"),
    "categorization": _("Categorisation"),
}
FUNCTION_NAMES = {"attention": _("Attention"), "memory": _("Memory"), "executive": _("Executive functions")}
RATING_NAMES = [_("Normal"), _("Mild"), _("Moderate"), _("Severe"), _("Very severe")]
RANGE_NAMES = {Range.INFRA: _("Below range"), Range.THERAPEUTIC: _("In range"), Range.SUPRA: _("Above range")}


class Limit(TextChoices):
    """What keeps a patient from some tasks, whatever their cognition."""

    APHASIA = "aphasia", _("Aphasia")
    NEGLECT = "neglect", _("Neglect")
    COLOUR_VISION = "colour_vision", _("Colour vision")
    MOTOR = "motor", _("Motor")
    SHORT_SESSIONS = "short_sessions", _("Short sessions")
