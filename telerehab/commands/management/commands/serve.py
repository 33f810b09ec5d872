import os
import signal
import socket
import time
from argparse import ArgumentParser, ArgumentTypeError
from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import connections

from telerehab.commands import database, programs
from telerehab.commands.supervisor import Supervisor
from telerehab.outbox.models import Queue

TEND_SECONDS = 0.2
LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Command(BaseCommand):
    help = "Migrates the database, then runs the web server, the workers and the scheduler."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=port, default=8000, help="default 8000; 0 takes a free one")
        parser.add_argument(
            "--host",
            type=host,
            default="127.0.0.1",
            help="default 127.0.0.1; list the names that other machines use in TELEREHAB_HOSTS",
        )
        parser.add_argument("--web-processes", type=count, default=2, metavar="N", help="default 2")
        parser.add_argument("--planning-workers", type=count, default=1, metavar="N", help="default 1")

    def prepare(self) -> None:
        """Runs before any other process starts."""
        database.migrate()

    def announce(self, url: str) -> None:
        """Runs once, when the server answers."""
        self.stdout.write(f"Telerehab is serving at {url}")

    def handle(self, *args: Any, **options: Any) -> None:
        if os.geteuid() == 0:
            self.stderr.write("Running as root. For real patients, use an ordinary account.")
        for stop in signal.SIGINT, signal.SIGTERM:
            signal.signal(stop, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            listen(options["host"], options["port"]).close()  # fail before the slow part
            self.prepare()
            connections.close_all()
            with listen(options["host"], options["port"]) as listener:
                self._supervise(listener, options["web_processes"], options["planning_workers"])

    def _supervise(self, listener: socket.socket, web_processes: int, planning_workers: int) -> None:
        queues = [*Queue, *[Queue.PLANNING] * (planning_workers - 1)]
        wanted = [programs.web(listener, web_processes), *map(programs.worker, queues), programs.beat()]
        address, announced = local_address(listener), False
        with Supervisor(wanted, folder=settings.HOME, environment=programs.environment()) as supervisor:
            while True:
                supervisor.tend()
                if not announced and (announced := is_healthy(address)):
                    self.announce(f"http://{address}")
                    self.stdout.flush()
                time.sleep(TEND_SECONDS)


def port(text: str) -> int:
    if not 0 <= int(text) <= 65535:
        raise ArgumentTypeError("must be from 0 to 65535")
    return int(text)


def host(text: str) -> str:
    if not text:  # as from an unset shell variable; the system would take it for every interface
        raise ArgumentTypeError("must not be empty")
    return text


def count(text: str) -> int:
    if int(text) < 1:
        raise ArgumentTypeError("must be at least 1")
    return int(text)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=socket.SOMAXCONN)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "Unknown host"
        raise CommandError(f"Cannot listen on {host}, port {port}: {cause}. See --host and --port.") from None


def local_address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = LOOPBACK.get(host, host)
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def is_healthy(address: str) -> bool:
    with suppress(OSError, HTTPException), closing(HTTPConnection(address, timeout=2)) as connection:
        connection.request("GET", "/healthz", headers={"Host": "localhost"})
        return connection.getresponse().status == HTTPStatus.OK
    return False
