from tests.live.fixtures import live_ward, server  # noqa: F401
