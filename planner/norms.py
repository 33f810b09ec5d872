"""From test scores to ratings, given a clinic's norms for age and education."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

# The lowest z that still earns a rating of 0, 1, 2 and 3.
CUTOFFS = (-1.0, -1.5, -2.0, -3.0)


def z_score(score: float, *, mean: float, sd: float, higher_is_better: bool) -> float:
    """Standard deviations from the norm. Below zero is worse, whichever way the test runs."""
    return (score - mean if higher_is_better else mean - score) / sd


def rating(z: float, cutoffs: Sequence[float] = CUTOFFS) -> int:
    # Rounded, so that a score exactly on a cut-off is not pushed over it by binary fractions.
    return sum(round(z, 9) < cutoff for cutoff in cutoffs)


def ratings(z_scores: Iterable[tuple[str, float]], cutoffs: Sequence[float] = CUTOFFS) -> dict[str, int]:
    """Rates each subfunction by the mean z of its tests."""
    by_subfunction = defaultdict(list)
    for subfunction, z in z_scores:
        by_subfunction[subfunction].append(z)
    return {name: rating(fmean(values), cutoffs) for name, values in by_subfunction.items()}
