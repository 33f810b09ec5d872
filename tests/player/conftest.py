import re
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.live.browser import tab

SCRIPTS = [Path(__file__).with_name(name) for name in ("solvers.js", "robot.js")]
SEEDED = "{ let seed = 7; Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647; }"


@pytest.fixture
def device(browser, server):
    """Makes a new phone, with a fake clock and seeded luck."""

    def new(case=None):
        page = stack.enter_context(tab(browser, server.url, viewport={"width": 360, "height": 680}))
        page.context.add_init_script("\n".join([SEEDED, *(path.read_text() for path in SCRIPTS)]))
        server.installation.query("DELETE FROM attempts RETURNING 1")  # or the limit on pairing would bite
        if case:
            page.goto(f"/play/#{case.ward.post(f'{case.path}/pairings')['code']}")
            page.get_by_role("button", name=re.compile("Start today")).wait_for()
        return page

    with ExitStack() as stack:
        yield new
