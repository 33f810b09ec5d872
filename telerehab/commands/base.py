from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from telerehab.commands.database import migrate


class ActionCommand(BaseCommand):
    """A command that calls actions. It works on a new home, and shows a refusal as a plain message."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        migrate()
        try:
            return super().execute(*args, **options)
        except ValidationError as error:
            problems = (f"{name}: {' '.join(messages)}" for name, messages in error.message_dict.items())
            raise CommandError("\n".join(problems)) from None
