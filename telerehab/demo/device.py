"""What a patient's app does with a session: it plays, relaunches once, and keeps the dose."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from uuid import uuid4

from planner.ranges import Range, range_of
from telerehab.demo.simulator import Counts, SimulatedPatient
from telerehab.therapy.models import Item
from telerehab.therapy.progress import Progress
from telerehab.therapy.runs import Played


def play_session(
    person: SimulatedPatient, progress: Progress, *, at: datetime, setback: float
) -> list[Played]:
    runs: list[Played] = []
    deadline = at + timedelta(minutes=progress.session.minutes)
    for item in progress.items:
        attempts = _attempts(person, item, session=progress.session.number, setback=setback)
        for attempt, (configuration, counts) in enumerate(attempts, 1):
            if at >= deadline:
                return runs
            started_at, at = at, at + timedelta(minutes=item.task.minutes)
            runs.append(
                Played(
                    id=uuid4(),
                    item=item.id,
                    parameters=item.task.values_of(configuration),
                    attempt=attempt,
                    started_at=started_at,
                    finished_at=at,
                    **counts._asdict(),
                )
            )
    return runs


def _attempts(
    person: SimulatedPatient, item: Item, *, session: int, setback: float
) -> Iterator[tuple[int, Counts]]:
    counts = person.play(item.task, item.configuration, session=session, setback=setback)
    yield item.configuration, counts
    relaunches = {Range.INFRA: item.easier_configuration, Range.SUPRA: item.harder_configuration}
    if (again := relaunches.get(range_of(counts.correct, sum(counts)))) is not None:
        yield again, person.play(item.task, again, session=session, attempt=2, setback=setback)
