import os
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from telerehab.commands import programs
from telerehab.commands.base import PlainCommand
from telerehab.environment import number
from telerehab.outbox.models import Queue


class Command(PlainCommand):
    help = "Becomes one process of an installation, for a container or a service manager. Migrate first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("program", choices=["web", *Queue.values, "beat"])

    def handle(self, *, program: str, **_: Any) -> None:
        if program == "web":
            address = os.environ.get("TELEREHAB_LISTEN") or "127.0.0.1:8000"
            chosen = programs.web(address, number("WEB_CONCURRENCY", 2))
        else:
            chosen = programs.beat() if program == "beat" else programs.worker(Queue(program))
        os.nice(chosen.niceness)
        os.chdir(settings.HOME)
        os.execve(sys.executable, [sys.executable, "-m", *chosen.command], programs.environment())
