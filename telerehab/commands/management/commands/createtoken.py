from argparse import ArgumentParser
from typing import Any

from telerehab.clinics.actions import issue_token
from telerehab.clinics.audit import COMMAND
from telerehab.commands.base import ActionCommand, find_staff


class Command(ActionCommand):
    help = "Prints a new token for a member of staff. It cannot be shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--name", default="createtoken", help="what the token is for")

    def handle(self, *, email: str, name: str, **_: Any) -> None:
        self.stdout.write(issue_token(actor=COMMAND, staff=find_staff(email), name=name)[1])
