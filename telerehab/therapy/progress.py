"""How far a patient has come. It is read from the results, so it is right before any worker runs."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from typing import Any
from uuid import UUID

from django.db.models import Exists, Min, OuterRef, QuerySet

from telerehab.outbox import actions as outbox
from telerehab.outbox.models import Kind
from telerehab.patients.models import Patient
from telerehab.therapy.models import Item, Result, Session, Treatment


@dataclass
class Progress:
    """One session, and what has become of it."""

    session: Session
    played_on: date | None  # the day that it began
    finished: bool
    scheduled_on: date  # later than the session's own date once it has been missed
    items: list[Item]

    @property
    def begun(self) -> bool:
        return self.played_on is not None


@dataclass
class Agenda:
    """What a patient's device needs to know."""

    state: str | None  # of the latest treatment
    up_to_date: bool
    played_today: bool
    sessions_per_day: int
    sessions_left_today: int
    sessions: list[Progress]

    @property
    def next_session(self) -> Progress | None:
        return self.sessions[0] if self.sessions else None


def live_items() -> QuerySet[Item, Any]:
    played = Exists(Result.unscoped.filter(item=OuterRef("pk")))
    return Item.unscoped.filter(retired_at=None).annotate(played=played)


def progress_of(treatment: Treatment) -> list[Progress]:
    """Every planned session in order, without its items."""
    patient = treatment.patient
    sessions = treatment.sessions.filter(number__lte=treatment.session_count).select_related("block")
    results = Result.unscoped.filter(patient=patient, item__session__treatment=treatment)
    began = dict(results.values_list("item__session").annotate(Min("played_at")))
    unplayed = Item.unscoped.filter(session=OuterRef("pk"), retired_at=None, results=None)
    coming_days = treatment.planned_days(patient.today())
    progress = []
    for session in sessions.annotate(has_unplayed=Exists(unplayed)):
        moment = began.get(session.id)
        fixed = moment or session.closed_at
        progress.append(
            Progress(
                session=session,
                played_on=patient.date_of(moment) if moment else None,
                finished=bool(session.closed_at or (moment and not session.has_unplayed)),
                scheduled_on=session.scheduled_on if fixed else max(session.scheduled_on, next(coming_days)),
                items=[],
            )
        )
    return progress


def with_items(progress: list[Progress]) -> list[Progress]:
    items: dict[UUID, list[Item]] = defaultdict(list)
    for item in live_items().filter(session__in=[each.session.id for each in progress]).order_by("position"):
        items[item.session_id].append(item)
    for each in progress:
        each.items = items[each.session.id]
    return progress


def is_up_to_date(patient_id: UUID) -> bool:
    return not outbox.is_awaited(Kind.REPLAN, patient_id)


def agenda_of(patient: Patient, *, most: int | None = None) -> Agenda:
    # Asked first: if it says yes, the plan read after it is at least that fresh.
    up_to_date = is_up_to_date(patient.id)
    treatment = patient.treatments.order_by("created_at").last()
    if treatment is None:
        return Agenda(
            None, up_to_date, played_today=False, sessions_per_day=1, sessions_left_today=0, sessions=[]
        )
    progress = progress_of(treatment)
    offered = [each for each in progress if each.session.approved and not each.finished]
    if treatment.state != Treatment.State.ACTIVE:
        offered = []
    played_today = _sessions_played_today(patient)
    finished_today = played_today - {each.session.id for each in progress if not each.finished}
    return Agenda(
        state=treatment.state,
        up_to_date=up_to_date,
        played_today=bool(played_today),
        sessions_per_day=treatment.sessions_per_day,
        sessions_left_today=max(0, treatment.sessions_per_day - len(finished_today)),
        sessions=[each for each in with_items(offered[:most]) if each.items],
    )


def _sessions_played_today(patient: Patient) -> set[UUID]:
    today = patient.results.filter(item__isnull=False, played_at__range=patient.span_of(patient.today()))
    return set(today.values_list("item__session", flat=True))
