from argparse import ArgumentParser
from typing import Any

from telerehab.clinics.audit import COMMAND
from telerehab.commands.base import ActionCommand, find_staff
from telerehab.console import accounts


class Command(ActionCommand):
    help = "Prints a link at which a member of staff sets their password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")
        parser.add_argument(
            "--reset-two-factor", action="store_true", help="for one who has lost their phone"
        )

    def handle(self, *, email: str, reset_two_factor: bool, **_: Any) -> None:
        staff = find_staff(email)
        if reset_two_factor:
            accounts.reset_two_factor(actor=COMMAND, staff=staff)
        self.print_invitation(staff)
