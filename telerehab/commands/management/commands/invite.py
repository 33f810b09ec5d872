from argparse import ArgumentParser
from typing import Any

from telerehab.commands.base import ActionCommand, find_staff


class Command(ActionCommand):
    help = "Prints a link at which a member of staff sets their password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, *, email: str, **_: Any) -> None:
        self.print_invitation(find_staff(email))
