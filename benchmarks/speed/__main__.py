"""Times every feature through its users' interface, as a simulated clinic grows. Run `make bench`.

It starts its own PostgreSQL and Redis, on loopback and with full durability. docs/speed.md gives the method.
"""

import argparse
import json
import subprocess
import sys

from tests.live.deployment import deploy
from tests.live.harness import install

SIZES = {"postgresql": [100, 1800, 18_000], "embedded": [100, 1800]}


def figures_of(back_end, sizes, quick):
    """Django takes one database for a process's life, so each back end is timed from its own."""
    with deploy() if back_end == "postgresql" else install() as installation:
        command = [sys.executable, "-m", "benchmarks.speed.suite", *["--quick"] * quick, *map(str, sizes)]
        ran = subprocess.run(command, env=installation.environment, stdout=subprocess.PIPE, check=True)
    return [{"back_end": back_end, **json.loads(line)} for line in ran.stdout.splitlines()]


def print_table(figures):
    columns = list(dict.fromkeys((each["back_end"], each["patients"]) for each in figures))
    rows = {}
    for each in figures:
        rows.setdefault(f"{each['name']}, {each['unit']}", {})[each["back_end"], each["patients"]] = each[
            "value"
        ]
    width = max(map(len, rows))
    for part in 0, 1:
        print(" " * width + "".join(f"{column[part]:>12}" for column in columns))
    for name, values in rows.items():
        cells = (f"{values[column]:12,.1f}" if column in values else " " * 12 for column in columns)
        print(name.ljust(width) + "".join(cells))


parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
parser.add_argument("--quick", action="store_true", help="one small clinic on PostgreSQL, and few repeats")
parser.add_argument("--json", action="store_true")
options = parser.parse_args()
plan = {"postgresql": [100]} if options.quick else SIZES
found = [figure for back_end, sizes in plan.items() for figure in figures_of(back_end, sizes, options.quick)]
print(json.dumps(found)) if options.json else print_table(found)
