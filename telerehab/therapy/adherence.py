"""How much of a treatment a patient has had, and how well they have kept to it."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from typing import NamedTuple

from planner.ranges import Range, range_of
from telerehab.catalog.models import definition
from telerehab.therapy.models import Result, Treatment
from telerehab.therapy.progress import Progress, progress_of

GRACE = timedelta(days=1)


class Kept(StrEnum):
    ON_TIME = "on_time"
    LATE = "late"
    MISSED = "missed"
    TO_COME = "to_come"


class Attendance(NamedTuple):
    number: int
    day: date
    kept: Kept


@dataclass(frozen=True)
class Dose:
    attendance: list[Attendance]
    minutes: int
    ranges: Counter[Range]
    minutes_by_subfunction: Counter[str]

    @property
    def days(self) -> list[date]:
        return sorted(each.day for each in self.attendance if each.kept in (Kept.ON_TIME, Kept.LATE))

    @property
    def on_time(self) -> int:
        return sum(each.kept == Kept.ON_TIME for each in self.attendance)

    @property
    def due(self) -> int:
        return sum(each.kept != Kept.TO_COME for each in self.attendance)

    @property
    def per_week(self) -> float | None:
        days = self.days
        span = (days[-1] - days[0]).days if days else 0
        return 7 * (len(days) - 1) / span if span >= 7 else None

    @property
    def runs(self) -> int:
        return self.ranges.total()

    @property
    def in_range(self) -> int:
        return self.ranges[Range.THERAPEUTIC]


def dose_of(treatment: Treatment) -> Dose:
    results = Result.scored_by(treatment.patient_id).filter(item__session__treatment=treatment)
    ranges, seconds = Counter[Range](), Counter[str]()
    for version, correct, incorrect, omitted, started, finished in results.values_list(
        "task_version", "correct", "incorrect", "omitted", "started_at", "finished_at"
    ):
        task = definition(version)
        ranges[range_of(correct, correct + incorrect + omitted)] += 1
        # A run that was left paused, or timed by a wrong clock, must not count for hours.
        seconds[task.subfunction] += int(
            min(max(0, (finished - started).total_seconds()), 120 * task.minutes)
        )
    attendance = [_attendance(treatment, each) for each in progress_of(treatment)]
    return Dose(
        attendance=[each for each in attendance if treatment.is_open or each.kept != Kept.TO_COME],
        minutes=round(seconds.total() / 60),
        ranges=ranges,
        minutes_by_subfunction=Counter({name: round(each / 60) for name, each in seconds.items()}),
    )


def _attendance(treatment: Treatment, progress: Progress) -> Attendance:
    session, patient = progress.session, treatment.patient
    due = session.scheduled_on
    if session.released_at:  # nobody is late for what they lacked
        due = max(due, patient.date_of(session.released_at))
    if played := progress.played_on:
        return Attendance(session.number, played, Kept.ON_TIME if played <= due + GRACE else Kept.LATE)
    owed = (session.approved or session.released_at) and not progress.finished
    if owed and due + GRACE < (treatment.stopped_on or patient.today()):
        return Attendance(session.number, due, Kept.MISSED)
    return Attendance(session.number, progress.scheduled_on, Kept.TO_COME)
