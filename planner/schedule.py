"""The days on which sessions are due."""

import itertools
from collections.abc import Iterator
from datetime import date, timedelta


def planned_days(*, starts_on: date, per_week: int, earliest: date) -> Iterator[date]:
    """Days spread evenly over each week of the treatment, from `earliest` on."""
    offsets = {7 * turn // per_week for turn in range(per_week)}
    for days in itertools.count(max(0, (earliest - starts_on).days)):
        if days % 7 in offsets:
            yield starts_on + timedelta(days=days)
