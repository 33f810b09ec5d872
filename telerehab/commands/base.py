from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from telerehab.clinics.audit import COMMAND
from telerehab.clinics.models import Staff
from telerehab.commands.database import migrate
from telerehab.console.accounts import invite


class ActionCommand(BaseCommand):
    """A command that calls actions. It works on a new home, and shows a refusal as a plain message."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        migrate()
        try:
            return super().execute(*args, **options)
        except ValidationError as error:
            problems = (f"{name}: {' '.join(messages)}" for name, messages in error.message_dict.items())
            raise CommandError("\n".join(problems)) from None

    def print_invitation(self, staff: Staff) -> None:
        link, _ = invite(actor=COMMAND, staff=staff, origin=settings.ORIGIN)
        self.stdout.write(
            f"With the server running, {staff.email} sets a password within three days at:\n{link}"
        )


def find_staff(email: str) -> Staff:
    if staff := Staff.unscoped.filter(email=email.lower(), is_active=True).first():
        return staff
    raise CommandError(f"No active member of staff has the address {email}.")
