"""Fixtures for any test that needs a running server."""

import os
import shutil
import uuid

import pytest

from tests.live.browser import chromium
from tests.live.clients import LiveWard, connect
from tests.live.harness import install
from tests.live.services import POSTGRES


def need_program(name):
    """Returns its path. A missing program skips the test, but never in CI."""
    if path := shutil.which(name):
        return path
    if os.environ.get("CI") == "true":
        pytest.fail(f"{name} is not installed, and CI must run every test")
    pytest.skip(f"{name} is not installed")


def need_postgres():
    need_program(POSTGRES[-1] / "initdb" if POSTGRES else "Debian's postgresql")
    need_program("redis-server")


def install_for_tests(*, redis=False):
    """On the back end that this run of the suite is testing."""
    if redis := redis or bool(os.environ.get("TEST_REDIS_URL")):
        need_program("redis-server")
    return install(postgres_url=os.environ.get("TEST_DATABASE_URL"), redis=redis)


def open_ward(server, client):
    return LiveWard(client, server.installation.create_clinic(f"Clinic {uuid.uuid4().hex}"))


@pytest.fixture(scope="session")
def server():
    """Shared, so a test must leave it working."""
    with install_for_tests() as installation, installation.serve() as running:
        yield running


@pytest.fixture
def live_ward(server):
    """A new clinic on the shared server, with the starter tasks."""
    with connect(server) as client:
        yield open_ward(server, client)


@pytest.fixture(scope="module")
def browser():
    with chromium(need_program("chromium")) as running:
        yield running
