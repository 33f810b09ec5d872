"""A PostgreSQL database and a Redis server for one installation alone."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import psycopg
import redis

from tests.live.waiting import wait_for

POSTGRES = sorted(Path("/usr/lib/postgresql").glob("*/bin"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def fresh_database(server_url):
    """Yields the URL of an empty database on that server."""
    name = f"test_telerehab_{secrets.token_hex(6)}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server_url)._replace(path=name).geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Redis:
    """It saves nothing, so a stop loses every message."""

    def __init__(self):
        self._port, self._password = free_port(), secrets.token_hex()
        self.url = f"redis://:{self._password}@127.0.0.1:{self._port}/0"

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self._port), "--requirepass", self._password]
        self.process = subprocess.Popen(["redis-server", *options, "--save", ""], stdout=subprocess.DEVNULL)
        wait_for(self._answers, "Redis to start")

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        with suppress(redis.ConnectionError), redis.from_url(self.url) as client:
            return client.ping()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()


class Postgres:
    """A whole server of Debian's, with full durability, so that it can be killed."""

    def __init__(self, *options, tables_in=None):
        self._options, self._tables_in, self._port = options, tables_in, free_port()
        self._password = secrets.token_hex()
        self.url = f"postgres://telerehab:{self._password}@127.0.0.1:{self._port}/postgres"

    def start(self):
        place = ["-D", "data", "-h", "127.0.0.1", "-p", str(self._port), "-k", ""]
        self.process = self._run("postgres", *place, *self._options)
        wait_for(self._answers, "PostgreSQL to start")

    def stop(self):
        """As a crash would: nothing gets the chance to write."""
        with suppress(psutil.NoSuchProcess):
            server = psutil.Process(self.process.pid)
            server.suspend()
            children = server.children()
            for each in [*children, server]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        self.process.wait()

    def _run(self, program, *arguments):
        return subprocess.Popen(
            [POSTGRES[-1] / program, *arguments],
            cwd=self._folder.name,
            user=self._user,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def _answers(self):
        if self.process.poll() is not None:  # a killed process can hold its shared memory for a moment
            self.process = self._run("postgres", *self.process.args[1:])
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="postgres-")
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        Path(self._folder.name, "password").write_text(self._password)
        if self._user:
            shutil.chown(self._folder.name, self._user)
        access = ["--username=telerehab", "--pwfile=password", "--auth=scram-sha-256"]
        assert not self._run(
            "initdb", "data", *access, "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"
        ).wait()
        self.start()
        if self._tables_in:
            shutil.chown(self._tables_in, self._user or os.geteuid())
            with psycopg.connect(self.url, autocommit=True) as connection:
                connection.execute(f"CREATE TABLESPACE apart LOCATION '{self._tables_in}'")
                connection.execute("ALTER DATABASE postgres SET default_tablespace = apart")
        return self

    def __exit__(self, *exception):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()
        self._folder.cleanup()
