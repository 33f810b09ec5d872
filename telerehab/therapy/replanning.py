"""Bringing one treatment's plan up to date. What was played, and what a therapist set, never change."""

import itertools
from datetime import timedelta
from typing import Self

from django.utils import timezone

from planner import sessions
from planner.adaptive.policy import Adaptive
from planner.difficulty import Execution, Policy, Wanted
from planner.ita import Ita
from telerehab.clinics import audit
from telerehab.patients.models import Assessment
from telerehab.therapy.changes import Changes
from telerehab.therapy.choosing import Chooser
from telerehab.therapy.history import abilities_of, executions_of
from telerehab.therapy.models import Block, Item, Session, Treatment
from telerehab.therapy.progress import Progress, progress_of, with_items

ITEM_FIELDS = (
    "position",
    "configuration",
    "easier_configuration",
    "harder_configuration",
    "task_reasons",
    "difficulty_reasons",
    "retired_at",
)


class Replan:
    """Works out the new plan in memory, outside any transaction. `save` then writes what differs."""

    def __init__(self, treatment: Treatment, pre: Assessment) -> None:
        self.treatment = treatment
        self.auto_approved: list[Block] = []
        self.history = executions_of(pre)
        self.policy = _policy_of(treatment, pre, self.history)
        self.chooser = Chooser(treatment, pre, self.policy)
        self.progress = progress_of(treatment)
        self.unfinished = with_items([each for each in self.progress if not each.finished])
        self.blocks = {block.number: block for block in treatment.blocks.all()}
        for each in self.progress:
            each.session.block = self.blocks[each.session.block.number]

        self.block_changes = Changes(Block, ("approved_at", "revision"), self.blocks.values())
        self.session_changes = Changes(
            Session,
            ("minutes", "scheduled_on", "approved", "policy", "gap_minutes"),
            [each.session for each in self.unfinished],
        )
        self.item_changes = Changes(
            Item, ITEM_FIELDS, [item for each in self.unfinished for item in each.items]
        )

    def worked_out(self) -> Self:
        if self.chooser.version_ids:
            self._add_sessions()
        self._set_dates()
        for each in self.unfinished:
            self._withdraw_unsuitable(each)
            if not each.begun and self.treatment.difficulty_policy != Treatment.Policy.MANUAL:
                self._choose_tasks(each)
        self._set_difficulty()
        self._settle_approvals()
        return self

    def save(self) -> None:
        treatment = self.treatment
        written = self.block_changes.save() + self.session_changes.save() + self.item_changes.save()
        if written or treatment.lacks_tasks != (not self.chooser.version_ids):
            treatment.lacks_tasks = not self.chooser.version_ids
            treatment.save(update_fields=["lacks_tasks"])
            audit.record(audit.WORKER, "treatment.replanned", treatment, rows=written)
        for block in self.auto_approved:
            audit.record(audit.WORKER, "block.approved", block, revision=block.revision)
        if len(self.progress) == treatment.session_count and not self.unfinished:
            treatment.state = Treatment.State.COMPLETED
            treatment.save(update_fields=["state"])
            audit.record(audit.WORKER, "treatment.completed", treatment)

    def _add_sessions(self) -> None:
        treatment = self.treatment
        shared = {"clinic_id": treatment.clinic_id, "treatment": treatment}
        for number in sessions.sessions_to_plan(
            planned=len(self.progress), unfinished=len(self.unfinished), total=treatment.session_count
        ):
            block_number = sessions.block_of(number)
            block = self.blocks.setdefault(block_number, Block(**shared, number=block_number))
            self.block_changes.add(block)
            session = self.session_changes.add(Session(**shared, block=block, number=number))
            added = Progress(
                session, played_on=None, finished=False, scheduled_on=treatment.starts_on, items=[]
            )
            self.progress.append(added)
            self.unfinished.append(added)

    def _set_dates(self) -> None:
        days_after_play = [each.played_on + timedelta(days=1) for each in self.progress if each.played_on]
        days = self.treatment.planned_days(max(days_after_play, default=self.treatment.starts_on))
        for each in self.unfinished:
            if not each.begun:
                each.session.scheduled_on = next(days)
                each.session.minutes = self.treatment.session_minutes
                each.session.policy = self.treatment.difficulty_policy

    def _settle_approvals(self) -> None:
        for block in self.blocks.values():
            own = [each.session for each in self.unfinished if each.session.block is block]
            waiting = [session for session in own if not session.approved]
            if waiting and self.treatment.auto_approve:
                for session in waiting:
                    session.approved = True
                block.approved_at = timezone.now()
                self.auto_approved.append(block)
            elif waiting:
                block.approved_at = None
            elif block.approved_at is None and any(each.session.block is block for each in self.progress):
                block.approved_at = timezone.now()  # a shorter treatment has dropped those that waited

    def _withdraw_unsuitable(self, progress: Progress) -> None:
        """A new limit reaches approved sessions too. What a therapist chose or pinned is their decision."""
        for item in list(progress.items):
            overruled = item.pinned or item.by_therapist or getattr(item, "played", False)
            if item.task.slug in self.chooser.unsuitable and not overruled:
                item.retired_at = timezone.now()
                progress.items.remove(item)
                progress.session.gap_minutes += item.task.minutes
                progress.session.block.revision += 1

    def _choose_tasks(self, progress: Progress) -> None:
        session, before = progress.session, progress.items
        if not before or not (session.approved or session.edited):
            progress.items = self._redrawn(session, before)
        elif session.gap_minutes:
            progress.items = [*before, *self.chooser.items_for(session, kept=before)]
        session.gap_minutes = 0
        if progress.items != before:
            session.block.revision += 1
            for position, item in enumerate(progress.items, 1):
                self.item_changes.add(item).position = position

    def _redrawn(self, session: Session, before: list[Item]) -> list[Item]:
        """A fresh draw, in which a task that comes up again keeps its item."""
        spare, items = list(before), []
        for drawn in self.chooser.items_for(session):
            item = next((old for old in spare if old.task_version_id == drawn.task_version_id), drawn)
            if item is not drawn:
                spare.remove(item)
                item.task_reasons = drawn.task_reasons
            items.append(item)
        for item in spare:
            item.retired_at = timezone.now()
        return items

    def _set_difficulty(self) -> None:
        wanted: dict[Item, Wanted] = {}
        coming = itertools.count(1)
        for each in self.unfinished:
            ahead = 0 if each.begun else next(coming)
            for position, item in enumerate(each.items):
                # In a session under way, only an item that a therapist has just added is still to be set.
                if not each.begun or not (item.difficulty_reasons or getattr(item, "played", False)):
                    fixed = item.configuration if item.pinned else None
                    wanted[item] = Wanted(item.task, each.session.number, ahead, position, fixed)
        for item, setting in zip(wanted, self.policy.settings(list(wanted.values())), strict=True):
            item.configuration = setting.configuration
            item.easier_configuration, item.harder_configuration = setting.easier, setting.harder
            item.difficulty_reasons = setting.reasons


def _policy_of(treatment: Treatment, pre: Assessment, history: list[Execution]) -> Policy:
    if treatment.difficulty_policy == Treatment.Policy.ITA:
        return Ita(pre.profile, history, treatment.seed)
    return Adaptive(abilities_of(pre, history))
