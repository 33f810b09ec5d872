from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from telerehab.clinics.actions import issue_token
from telerehab.clinics.audit import COMMAND
from telerehab.clinics.models import Staff
from telerehab.commands.base import ActionCommand


class Command(ActionCommand):
    help = "Prints a new token for a member of staff. It cannot be shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--name", default="createtoken", help="what the token is for")

    def handle(self, *, email: str, name: str, **_: Any) -> None:
        staff = Staff.unscoped.filter(email=email.lower(), is_active=True).first()
        if staff is None:
            raise CommandError(f"No active member of staff has the address {email}.")
        self.stdout.write(issue_token(actor=COMMAND, staff=staff, name=name)[1])
