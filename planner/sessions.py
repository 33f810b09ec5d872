"""Filling sessions from the suitability quartiles, and grouping them in blocks."""

import itertools
import random
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from planner.suitability import Rated
from planner.tasks import Task

BLOCK_LENGTH = 10
DRAFT_AHEAD = 3  # the next block is drafted when this many sessions remain
QUARTILE_ORDER = (1, 1, 1, 2, 2, 3, 3, 4)


def block_of(session: int) -> int:
    return (session - 1) // BLOCK_LENGTH + 1


def sessions_to_plan(*, planned: int, unfinished: int, total: int) -> range:
    """The numbers of the sessions to add now: the rest of the last block, or the next block."""
    if planned % BLOCK_LENGTH == 0 and unfinished > DRAFT_AHEAD:
        return range(0)
    return range(planned + 1, min(total, block_of(planned + 1) * BLOCK_LENGTH) + 1)


def fill(
    ranking: Iterable[Rated],
    *,
    minutes: int,
    seed: str,
    kept: Sequence[Task] = (),
    avoid: Collection[Task] = (),
) -> list[Rated]:
    """Draws 3, 2, 2 and 1 tasks from the quartiles, round and round, until no task fits."""
    # A lot for each task, so that a small change of ranking makes a small change of plan.
    pool = sorted(
        (rated for rated in ranking if rated.task.minutes <= minutes),
        key=lambda rated: random.Random(f"{seed} {rated.task.slug}").random(),
    )
    uses = Counter(task.slug for task in kept)
    minutes -= sum(task.minutes for task in kept)
    quartiles = itertools.cycle(QUARTILE_ORDER)
    drawn = []
    while candidates := _candidates(pool, uses, minutes):
        candidates = [rated for rated in candidates if rated.task not in avoid] or candidates
        choice = next(rated for quartile in quartiles for rated in candidates if rated.quartile == quartile)
        drawn.append(choice)
        uses[choice.task.slug] += 1
        minutes -= choice.task.minutes
    return drawn


def _candidates(pool: list[Rated], uses: Counter[str], minutes: int) -> list[Rated]:
    """The least used tasks that fit. None comes twice while another has not come at all."""
    unused = [rated for rated in pool if not uses[rated.task.slug]]
    fitting = [rated for rated in unused or pool if rated.task.minutes <= minutes]
    fewest = min((uses[rated.task.slug] for rated in fitting), default=0)
    return [rated for rated in fitting if uses[rated.task.slug] == fewest]
