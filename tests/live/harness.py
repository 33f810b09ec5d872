"""A real installation, run through its commands. It needs neither pytest nor Django's settings."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import psutil
import psycopg

from tests.live.services import Redis, fresh_database
from tests.live.waiting import PATIENCE, wait_for

TELEREHAB = [sys.executable, "-m", "telerehab"]


@contextmanager
def install(*, postgres_url=None, redis=False):
    """Yields an empty installation: on SQLite and the folder broker, unless told otherwise."""
    with ExitStack() as stack:
        yield Installation(
            Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="telerehab-"))),
            database_url=stack.enter_context(fresh_database(postgres_url)) if postgres_url else None,
            redis=stack.enter_context(Redis()) if redis else None,
        )


@contextmanager
def suspended(process):
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


class Installation:
    def __init__(self, folder, *, database_url, redis):
        self.folder, self.home = folder, folder / "home"
        self.database_url, self.redis = database_url, redis
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("TELEREHAB_")},
            "TELEREHAB_HOME": str(self.home),
            "DATABASE_URL": database_url or "",
            "REDIS_URL": redis.url if redis else "",
        }

    def run(self, *arguments, check=True):
        command = [*TELEREHAB, *arguments]
        ran = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=PATIENCE)
        if check and ran.returncode:
            raise RuntimeError(f"telerehab {arguments[0]} failed:\n{ran.stderr}")
        return ran

    def create_clinic(self, name, *options):
        """Returns a staff token."""
        admin = f"admin@{os.urandom(4).hex()}.example"
        return self.run("createclinic", name, "--admin", admin, "--print-token", *options).stdout.split()[-1]

    def query(self, sql):
        """For what no client can see, such as a job's lease."""
        if self.database_url:
            connection = psycopg.connect(self.database_url)
        else:
            connection = sqlite3.connect(self.home / "telerehab.sqlite3", timeout=PATIENCE)
        with closing(connection), connection:
            rows = connection.execute(sql)
            return rows.fetchall() if rows.description else []

    @contextmanager
    def serve(self, *options, command="serve"):
        """Yields at once. The server's `url` waits until it answers."""
        log = self.folder / "server.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*TELEREHAB, command, "--port", "0", *options],
                env=self.environment,
                stdout=output,
                stderr=output,
            )
        try:
            yield Server(self, process, log)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(PATIENCE)
            process.kill()


class Server:
    def __init__(self, installation, process, log):
        self.installation, self.process, self._log = installation, process, log

    @property
    def log(self):
        return self._log.read_text()

    @property
    def url(self):
        return wait_for(self._announcement, "the server's address")[0]

    def processes(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def child(self, word):
        """Waits for the child that has this word in its command: gunicorn, beat, --queues=planning."""
        return wait_for(lambda: self._find(word), f"a child that runs {word}")

    def _find(self, word):
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                if word in child.cmdline():
                    return child
        return None

    def _announcement(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"The server has ended:\n{self.log}")
        return re.search(r"http://[\d.]+:\d+", self.log)
