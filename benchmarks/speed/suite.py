"""All the timings for the installation that the environment names, as lines of JSON."""

import json
import os
import sys

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "telerehab.settings"
django.setup()

from django.db import connection  # noqa: E402

from benchmarks.speed import calls, clinic, uploads, work  # noqa: E402
from telerehab.commands.database import migrate  # noqa: E402

USUAL = 1800


def main(sizes, quick):
    migrate()
    clinic.simulate(20 if quick else 100)
    for size in sizes:
        clinic.grow_to(size)
        parts = [work.jobs, calls.calls_and_pages, work.planning, work.commands]
        if connection.vendor == "postgresql" and (quick or size == USUAL):
            parts.append(uploads.against_the_textbook)
        for part in parts:
            for name, value, unit in part(repeats=3 if quick else 9):
                print(json.dumps({"patients": size, "name": name, "value": value, "unit": unit}), flush=True)
                print(f"{size:>6} {name}: {value:,.1f} {unit}", file=sys.stderr)


if __name__ == "__main__":
    main([int(each) for each in sys.argv[1:] if each.isdecimal()], "--quick" in sys.argv)
