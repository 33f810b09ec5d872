import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import OperationalError

from telerehab.clinics.audit import COMMAND
from telerehab.clinics.models import Clinic, Staff
from telerehab.commands.database import migrate
from telerehab.console.accounts import invite


class PlainCommand(BaseCommand):
    """Shows a refusal or an outage as a plain message."""

    requires_system_checks = []  # they would load every page

    def prepare(self) -> None:
        pass

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            self.prepare()
            return super().execute(*args, **options)
        except ValidationError as error:
            problems = (f"{name}: {' '.join(messages)}" for name, messages in error.message_dict.items())
            raise CommandError("\n".join(problems)) from None
        except OperationalError as error:
            raise CommandError(f"The database is unavailable: {error}") from None


class ActionCommand(PlainCommand):
    """A command that calls actions. It works on a new home too."""

    def prepare(self) -> None:
        migrate()

    def print_invitation(self, staff: Staff) -> None:
        link, _ = invite(actor=COMMAND, staff=staff, origin=settings.ORIGIN)
        self.stdout.write(
            f"With the server running, {staff.email} sets a password within three days at:\n{link}"
        )


def find_staff(email: str) -> Staff:
    if staff := Staff.unscoped.filter(email=email.lower(), is_active=True).first():
        return staff
    raise CommandError(f"No active member of staff has the address {email}.")


def find_clinic(name: str) -> Clinic:
    clinics = {each.name: each for each in Clinic.unscoped.order_by("name")}
    if clinic := clinics.get(name.strip()):
        return clinic
    raise CommandError(f"There is no clinic {name!r}. The clinics are: {', '.join(clinics) or 'none yet'}.")


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
    """For its owner alone. It replaces nothing, and is removed if it cannot be finished."""
    try:
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            try:
                yield file
                file.flush()
                os.fsync(file.fileno())
            except BaseException:
                path.unlink()
                raise
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
