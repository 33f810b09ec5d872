"""Runs the examples of the guide for app developers."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

GUIDE = (Path(__file__).parents[2] / "docs/apps.md").read_text()


@pytest.mark.live
def test_the_example_client_pairs_fetches_posts_and_retries(server, live_ward, tmp_path):
    case = live_ward.treat()
    script = "\n".join(re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL))
    code = live_ward.post(f"{case.path}/pairings")["code"]

    said = subprocess.run(
        [sys.executable, "-c", script, server.url, code], capture_output=True, text=True, check=True
    )

    assert said.stdout.split() == ["stored", "duplicate"]
    assert [each["score"] for each in case.results()] == [75]
    assert case.next()["number"] == 2


@pytest.mark.live
@pytest.mark.once
def test_the_example_task_can_be_played(server, device):
    page = device()
    page.context.route(
        "**/tasks/bingo.js",
        lambda route: route.fulfill(
            body=re.search(r"```js\n(.*?)```", GUIDE, re.DOTALL)[1], content_type="text/javascript"
        ),
    )
    page.goto('/play/?try=bingo&setting={"size": 4, "seconds": 4, "order": "ordered"}')
    page.get_by_role("button", name="Start without practice").click()
    page.evaluate("SOLVERS.bingo = ({ options }) => options.indexOf(`${Math.max(...options)}`); 0")
    assert page.evaluate("play('bingo', 'perfect')") == {"yes": 20, "no": 0}
