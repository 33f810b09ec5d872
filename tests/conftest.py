import os

import pytest
from hypothesis import HealthCheck, settings

from tests.driver import Ward

pytest_plugins = ["tests.live.fixtures"]

os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile(
    "quick", derandomize=True, max_examples=50, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        is_live = item.get_closest_marker("live") and not item.get_closest_marker("apart")
        if is_live or {"db", "transactional_db"} & set(item.fixturenames):
            item.add_marker("database")


@pytest.fixture
def ward(db):
    """A clinic with the starter tasks."""
    return Ward("North")


@pytest.fixture
def bingo_ward(db):
    """A clinic whose only task is Bingo."""
    return Ward("Small", only_bingo=True)


@pytest.fixture
def other_ward(db):
    return Ward("South")
