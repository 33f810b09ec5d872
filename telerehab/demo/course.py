"""One simulated patient's way through the clinic, by the same actions as a real one's."""

from datetime import date, timedelta
from itertools import islice

from planner.schedule import planned_days
from telerehab.clinics.audit import COMMAND
from telerehab.clinics.models import Clinic
from telerehab.demo.cases import Case
from telerehab.demo.device import play_session
from telerehab.demo.simulator import simulate_patient
from telerehab.outbox.models import Queue
from telerehab.patients.actions import add_patient, record_assessment
from telerehab.patients.models import Assessment
from telerehab.therapy.actions.plans import approve_block, close_session
from telerehab.therapy.actions.results import record_results
from telerehab.therapy.actions.treatments import pause, start_treatment
from telerehab.therapy.models import Treatment
from telerehab.therapy.progress import Progress, agenda_of
from telerehab.worker.runner import catch_up

SESSIONS_PER_WEEK = 3
SESSION_TIME = timedelta(hours=10)
SETBACK = 2.5  # points of impairment
ITA_EVERY = 5  # patients; the others have the default difficulty policy


class Course:
    def __init__(self, clinic: Clinic, number: int, case: Case) -> None:
        """Admits the patient."""
        reference = f"SIM-{number:03}"
        self.case, self.person = case, simulate_patient(reference)
        self.patient = add_patient(
            actor=COMMAND,
            clinic=clinic,
            reference=reference,
            age=self.person.age,
            sex=self.person.sex,
            education_years=self.person.education_years,
            diagnosis=f"Simulated brain injury, {self.person.kind} profile",
            consents_to_learning=True,
        )
        self.days = _session_days(case, self.patient.today())
        starts_on = min(self.days, default=self.patient.today())
        self._assess(Assessment.Phase.PRE, starts_on - timedelta(days=2), sessions=0)
        self.treatment = start_treatment(
            actor=COMMAND,
            patient=self.patient,
            starts_on=starts_on,
            session_count=case.sessions,
            sessions_per_week=SESSIONS_PER_WEEK,
            session_minutes=case.session_minutes,
            auto_approve=case.auto_approve,
            seed=number,
            **({} if number % ITA_EVERY else {"difficulty_policy": Treatment.Policy.ITA}),
        )

    def live(self) -> None:
        """Brings the patient from admission to today."""
        played = 0
        while played < self.case.played:
            catch_up(Queue.PLANNING)
            for block in self.treatment.blocks.filter(approved_at=None, sessions__number=played + 1):
                approve_block(actor=COMMAND, block=block)
            most = min(self.case.upload_every, self.case.played - played)
            sessions = agenda_of(self.patient, most=most).sessions
            self._play_offline(sessions)
            played = sessions[-1].session.number
        if self.case.finished:
            self._assess(Assessment.Phase.POST, self.days[-1] + timedelta(days=1), sessions=played)
        if self.case.paused:
            pause(actor=COMMAND, treatment=self.treatment)

    def _play_offline(self, sessions: list[Progress]) -> None:
        runs = []
        for each in sessions:
            number, drops_after = each.session.number, self.case.drops_after
            midnight, _ = self.patient.span_of(self.days[number - 1])
            setback = SETBACK if drops_after and number > drops_after else 0
            runs += play_session(self.person, each, at=midnight + SESSION_TIME, setback=setback)
        record_results(actor=COMMAND, patient_id=self.patient.id, runs=runs)
        played = {run.item for run in runs}
        for each in sessions:
            if each.items[-1].id not in played:  # its minutes ran out first
                close_session(actor=COMMAND, session=each.session)

    def _assess(self, phase: str, day: date, *, sessions: int) -> None:
        ratings = self.person.ratings_after(sessions)
        record_assessment(actor=COMMAND, patient=self.patient, phase=phase, taken_on=day, impairment=ratings)


def _session_days(case: Case, today: date) -> list[date]:
    """The treatment's own rhythm, moved back so that it ends `idle_days` ago."""
    days = list(
        islice(planned_days(starts_on=today, per_week=SESSIONS_PER_WEEK, earliest=today), case.played)
    )
    return [today - (days[-1] - day) - timedelta(days=case.idle_days) for day in days]
