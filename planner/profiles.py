"""Cognitive profiles: eleven subfunctions, each rated from 0 (normal) to 4 (very severe)."""

from collections.abc import Iterable, Mapping
from statistics import fmean

FUNCTIONS = {
    "attention": ("sustained_attention", "selective_attention", "divided_attention"),
    "memory": ("visual_memory", "verbal_memory", "working_memory"),
    "executive": ("planning", "inhibition", "flexibility", "sequencing", "categorization"),
}
FUNCTION_OF = {name: function for function, names in FUNCTIONS.items() for name in names}
SUBFUNCTIONS = tuple(FUNCTION_OF)
WORST = 4

Ratings = Mapping[str, int]  # an absent subfunction is untested
Profile = Mapping[str, float]  # every subfunction, rated or estimated


def complete(ratings: Ratings) -> Profile:
    """Estimates what is untested from the rest of its function, or else from all ratings."""

    def estimate(subfunction: str) -> float:
        siblings = [ratings[name] for name in FUNCTIONS[FUNCTION_OF[subfunction]] if name in ratings]
        return fmean(siblings or ratings.values())

    return {name: ratings[name] if name in ratings else estimate(name) for name in SUBFUNCTIONS}


def change(pre: Ratings, post: Ratings, subfunctions: Iterable[str]) -> float | None:
    """The mean change over those rated both times. Below zero is better."""
    changes = [post[name] - pre[name] for name in subfunctions if name in pre and name in post]
    return fmean(changes) if changes else None


def improved(pre: Ratings, post: Ratings, functions: Iterable[str] = FUNCTIONS) -> bool | None:
    """One function is better and none is worse. None when nothing was rated both times."""
    changes = [mean for name in functions if (mean := change(pre, post, FUNCTIONS[name])) is not None]
    return min(changes) < 0 and max(changes) <= 0 if changes else None
