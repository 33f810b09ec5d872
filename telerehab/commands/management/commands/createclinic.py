from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from telerehab.catalog.actions import publish_starter_tasks
from telerehab.clinics import actions
from telerehab.clinics.audit import COMMAND
from telerehab.clinics.models import Staff
from telerehab.commands.base import ActionCommand


class Command(ActionCommand):
    help = "Creates a clinic and its first administrator, who may also treat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--admin", required=True, metavar="EMAIL")
        parser.add_argument("--time-zone", default="UTC", help="an IANA name, such as Europe/Madrid")
        parser.add_argument("--no-tasks", action="store_true", help="leave out the starter tasks")
        parser.add_argument("--print-token", action="store_true", help="end with a staff token")

    def handle(
        self, *, name: str, admin: str, time_zone: str, no_tasks: bool, print_token: bool, **_: Any
    ) -> None:
        with transaction.atomic():
            clinic = actions.create_clinic(actor=COMMAND, name=name.strip(), time_zone=time_zone)
            staff = actions.add_staff(
                actor=COMMAND, clinic=clinic, email=admin, role=Staff.Role.ADMINISTRATOR
            )
            if not no_tasks:
                publish_starter_tasks(actor=COMMAND, clinic=clinic)
        self.stdout.write(f"Created {clinic.name}, with {staff.email} as its administrator.")
        self.print_invitation(staff)
        if print_token:
            self.stdout.write(actions.issue_token(actor=COMMAND, staff=staff, name="createclinic")[1])
