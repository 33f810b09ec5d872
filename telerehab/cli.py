"""The `telerehab` command."""

import os
import sys

from django.core.management import execute_from_command_line

from telerehab.home import find_home


def main() -> None:
    # Another Django project's settings may be named in this shell.
    os.environ["DJANGO_SETTINGS_MODULE"] = "telerehab.settings"
    if sys.argv[1:2] == ["demo"]:
        # Simulated patients must never reach a real clinic's database.
        os.environ["TELEREHAB_HOME"] = str(find_home() / "demo")
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("REDIS_URL", None)
    execute_from_command_line(["telerehab", *sys.argv[1:]])
