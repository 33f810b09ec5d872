"""A PostgreSQL database and a Redis server for one installation alone."""

import secrets
import socket
import subprocess
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import psycopg
import redis

from tests.live.waiting import wait_for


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
