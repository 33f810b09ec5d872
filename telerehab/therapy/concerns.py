"""Working out what a patient needs of their therapist, after each replan."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from planner import signs
from planner.sessions import DRAFT_AHEAD
from telerehab.patients.models import Patient
from telerehab.therapy.models import Concern, Treatment
from telerehab.therapy.replanning import Replan

Kind = Concern.Kind
PROBLEMS_FADE = timedelta(days=30)
SILENCE = timedelta(days=7)  # or two missed sessions, if that is longer


def update_concerns(patient: Patient, treatment: Treatment | None, plan: Replan | None) -> None:
    """Call it once the plan is saved. A concern keeps its acknowledgement while its occasion is the same."""
    found = list(_of_plan(plan)) if plan and plan.treatment.state in Treatment.OPEN else []
    if treatment and _post_is_due(treatment):
        found.append(_concern(Kind.POST_DUE, treatment.id))
    if (
        problem := patient.problems.filter(created_at__gt=timezone.now() - PROBLEMS_FADE)
        .order_by("created_at")
        .last()
    ):
        found.append(_concern(Kind.APP_PROBLEM, problem.id, problem.created_at))
    known = {(each.kind, each.occasion): each for each in patient.concerns.all()}
    fresh = []
    for concern in found:
        if (same := known.pop((concern.kind, concern.occasion), None)) is None:
            concern.clinic_id, concern.patient = patient.clinic_id, patient
            fresh.append(concern)
        elif same.detail != concern.detail:
            patient.concerns.filter(id=same.id).update(detail=concern.detail)
    if known:
        patient.concerns.filter(id__in=[each.id for each in known.values()]).delete()
    Concern.unscoped.bulk_create(fresh)


def _of_plan(plan: Replan) -> Iterator[Concern]:
    days = signs.days_of(plan.history)
    if drop := signs.sudden_drop(days):
        yield _concern(
            Kind.SUDDEN_DROP, drop.since, drop.since, score=round(drop.score), usual=round(drop.usual or 0)
        )
    if low := signs.low_run(days):
        yield _concern(Kind.LOW_SCORES, low.since, low.since, score=round(low.score), sessions=low.days)
    if plan.treatment.state == Treatment.State.ACTIVE:
        yield from _of_schedule(plan, days[-1].began if days else None)


def _of_schedule(plan: Replan, last_played: datetime | None) -> Iterator[Concern]:
    treatment = plan.treatment
    playable = [each for each in plan.unfinished if each.session.approved]
    if waiting := next((each.session for each in plan.unfinished if not each.session.approved), None):
        block = waiting.block
        detail: dict[str, Any] = {"block": str(block.id), "number": block.number, "revision": block.revision}
        yield _concern(Kind.TO_APPROVE if playable else Kind.WAITING, block.id, left=len(playable), **detail)
    if treatment.lacks_tasks or (playable and not playable[0].items):
        yield _concern(Kind.NOTHING_TO_PLAN, treatment.id, lacks_tasks=treatment.lacks_tasks)
    elif playable:
        due = playable[0].session.scheduled_on
        could_from = treatment.patient.span_of(treatment.rescheduled_on or treatment.starts_on)[0]
        quiet_from = max(filter(None, [last_played, could_from, playable[0].session.released_at]))
        silence = max(SILENCE, timedelta(days=1 + 14 / treatment.sessions_per_week))
        yield _concern(Kind.SILENT, quiet_from, quiet_from + silence, due=due.isoformat())
    left = treatment.session_count - len(plan.progress) + len(plan.unfinished)
    if left <= DRAFT_AHEAD < treatment.session_count:
        yield _concern(Kind.RUNNING_OUT, f"{treatment.id} {treatment.session_count}", left=left)


def _post_is_due(treatment: Treatment) -> bool:
    if treatment.state in Treatment.OPEN:
        return False
    played = treatment.patient.results.filter(item__session__treatment=treatment)
    return played.exists() and treatment.assessments()[1] is None


def _concern(kind: Kind, occasion: object, since: datetime | None = None, **detail: Any) -> Concern:
    key = occasion.timestamp() if isinstance(occasion, datetime) else occasion
    return Concern(kind=kind, occasion=str(key), since=since or timezone.now(), detail=detail)
