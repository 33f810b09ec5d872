"""The simulated clinic."""

from collections.abc import Sequence

from django.db import transaction

from telerehab.catalog.actions import publish_starter_tasks
from telerehab.clinics.actions import add_staff, create_clinic
from telerehab.clinics.audit import COMMAND
from telerehab.clinics.models import Clinic, Staff
from telerehab.demo.cases import Case
from telerehab.demo.cohorts import Cohort, enrol
from telerehab.demo.course import Course
from telerehab.outbox.models import Queue
from telerehab.outcomes.actions import retrain_now
from telerehab.therapy.actions.learning import evaluate_now
from telerehab.worker.runner import catch_up

NAME = "Demo clinic (simulated patients)"
ADMINISTRATOR = "admin@demo.example"


@transaction.atomic  # so that an interrupted build leaves nothing behind
def build_clinic(*intakes: Sequence[Case], cohorts: Sequence[Cohort] = ()) -> Clinic:
    """Each intake is planned from what the clinic has learned from those before it."""
    clinic = create_clinic(actor=COMMAND, name=NAME)
    add_staff(actor=COMMAND, clinic=clinic, email=ADMINISTRATOR, role=Staff.Role.ADMINISTRATOR)
    publish_starter_tasks(actor=COMMAND, clinic=clinic)
    admitted = 0
    for cases in intakes:
        courses = [Course(clinic, number, case) for number, case in enumerate(cases, admitted + 1)]
        admitted += len(courses)
        catch_up(Queue.LEARNING)
        for course in courses:
            course.live()
    for cohort in cohorts:
        enrol(clinic, cohort)
    catch_up(Queue.PLANNING, Queue.LEARNING)
    evaluate_now(actor=COMMAND, clinic=clinic)
    retrain_now(actor=COMMAND, clinic=clinic)  # left to the worker, so that the demo opens sooner
    return clinic
