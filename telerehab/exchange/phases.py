"""The names that files give to a visit."""

import re

from telerehab.clinics.registry import as_code
from telerehab.measures.models import ADMISSION

ALIASES = ["redcap event name", "event name", "event", "visit", "time point"]


def phase_of(label: str) -> str:
    """REDCap adds the arm to an event's name: week_12_arm_1, or Week 12 (Arm 1: Control)."""
    code = as_code(re.sub(r"_arm_\d+$|\s*\(Arm \d+.*\)$", "", label, flags=re.IGNORECASE))
    return ADMISSION if code == "baseline" else f"visit_{code}" if code[:1].isdigit() else code
