"""The three ranges that a score can fall in."""

from enum import StrEnum

LOW, HIGH = 65, 85  # percent; both are inside the therapeutic range


class Range(StrEnum):
    INFRA = "infra"
    THERAPEUTIC = "therapeutic"
    SUPRA = "supra"


def range_of(correct: int, total: int) -> Range:
    """Compares counts, because a rounded percentage can cross a bound."""
    if 100 * correct < LOW * total:
        return Range.INFRA
    return Range.SUPRA if 100 * correct > HIGH * total else Range.THERAPEUTIC
