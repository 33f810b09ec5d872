"""Does planned difficulty follow real scores? Run it as `python -m benchmarks.real_histories`.

It posts 91 people's visual memory scores to a real server as patients' histories, and reads the
blocks that the workers plan. The data hold no ratings, so visual memory is rated by group and the
rest is left untested. That is done twice, in two clinics, because the ratings bound what the ITA
rule can do: it plans its hardest quartile for anyone rated 2 or less who averages 65% or more.
"""

import argparse
import csv
import sys
import time
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import fmean

from django.conf import settings
from scipy.stats import spearmanr

from planner.ranges import Range, range_of
from tests.driver import run_of
from tests.live.clients import LiveCase, LiveWard, connect
from tests.live.harness import install

DATA = Path(__file__).parents[2] / "shared/data/tbi-change-detection/blocks.csv"
CREDIT = "Data: J. F. Cavanagh, OpenNeuro ds003523 (CC0)."
RATINGS = [{"control": 0, "mTBI": 1}, {"control": 2, "mTBI": 3}]
CHANGE_DETECTION = {
    "name": "Change detection",
    "subfunction": "visual_memory",
    "minutes": 6,
    "suitability": {"visual_memory": 4},
    "parameters": [{"name": "set_size", "values": [3, 5]}, {"name": "distractors", "values": [0, 2]}],
}


@dataclass
class Person:
    group: str
    score: float  # the mean of their real scores, in percent
    cluster: int
    difficulty: float  # the mean over their visual memory items, from 0 (easiest) to 100 (hardest)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA, help="the table of scores")
    parser.add_argument("--policy", help="a difficulty policy; by default the server's")
    options = parser.parse_args()
    if not options.data.is_file():
        sys.exit(f"There is no table of scores at {options.data}. See --data.")
    settings.configure()  # the tests' client asks Django for the time
    histories = read_histories(options.data)
    terms = {"difficulty_policy": options.policy} if options.policy else {}
    print(f"{len(histories)} people, {sum(map(len, histories.values()))} scores. {CREDIT}")
    with install() as installation, installation.serve() as server, connect(server) as client:
        for number, ratings in enumerate(RATINGS):
            print(f"\nVisual memory rated {ratings}")
            ward = LiveWard(client, installation.create_clinic(f"Histories {number}"))
            report(plan_for(ward, histories, ratings, terms))


def read_histories(path: Path) -> dict[str, list[dict[str, str]]]:
    histories = defaultdict(list)
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            histories[row["person"]].append(row)
    return histories


def plan_for(ward: LiveWard, histories: dict, ratings: dict[str, int], terms: dict) -> list[Person]:
    began = time.monotonic()
    ward.put("tasks/change-detection", CHANGE_DETECTION)
    cases = [admit(ward, rows, ratings, terms) for rows in histories.values()]
    posted = time.monotonic()
    ward.settle()
    waited = time.monotonic() - posted
    policy = ward.get(cases[0].treatment)["difficulty_policy"]
    print(f"Policy {policy}. Posted in {posted - began:.0f} s; workers done {waited:.0f} s later.")
    tasks = {task["slug"]: task for task in ward.every("tasks")}
    return [examine(case, rows, tasks) for case, rows in zip(cases, histories.values(), strict=True)]


def admit(ward: LiveWard, rows: list[dict[str, str]], ratings: dict[str, int], terms: dict) -> LiveCase:
    case = ward.admit({"visual_memory": ratings[rows[0]["group"]]}, reference=rows[0]["person"])
    receipts = ward.post(f"{case.path}/results", list(map(as_result, rows)))["results"]
    require(all(each["status"] == "stored" for each in receipts), "a score was refused")
    treatment = ward.post(f"{case.path}/treatments", {"starts_on": str(datetime.now(UTC).date()), **terms})
    case.treatment = f"treatments/{treatment['id']}"
    return case


def as_result(row: dict[str, str]) -> dict:
    """The table gives order but no dates, so visits are placed a week apart in the last month."""
    since = timedelta(weeks=int(row["session"]) - 4, minutes=10 * int(row["order"]))
    return run_of(
        correct=int(row["correct"]),
        total=int(row["total"]),
        at=datetime.now(UTC) + since,
        task="change-detection",
        parameters={name: int(row[name]) for name in ("set_size", "distractors")},
    )


def examine(case: LiveCase, rows: list[dict[str, str]], tasks: dict) -> Person:
    cluster, sessions = case.ward.get(f"{case.path}/profile")["cluster"], case.sessions()
    require(cluster is not None, "a patient has no cluster")
    require(len(sessions) == 10 and all(each["items"] for each in sessions), "a block is not ten sessions")
    items = [item for session in sessions for item in session["items"]]
    require(all(item["task_reasons"]["cluster"] == cluster for item in items), "a block ignores its cluster")
    visual = [item for item in items if tasks[item["task"]]["subfunction"] == "visual_memory"]
    require(bool(visual), "a block has no visual memory task")
    return Person(
        group=rows[0]["group"],
        score=fmean(100 * int(row["correct"]) / int(row["total"]) for row in rows),
        cluster=cluster,
        difficulty=fmean(difficulty_of(item, tasks[item["task"]]) for item in visual),
    )


def difficulty_of(item: dict, task: dict) -> float:
    parameters = task["parameters"]
    weight = sum(
        each["weights"][each["values"].index(item["parameters"][each["name"]])] for each in parameters
    )
    return 100 * weight / sum(each["weights"][-1] for each in parameters)


def report(people: list[Person]) -> None:
    print(f"All {len(people)} have a cluster and a block of ten sessions.")
    print(
        "Rank correlation of real mean score with planned difficulty (0-100), and mean difficulty by range:"
    )
    print(f"{'group':9}{'people':>6}  {'clusters':10}{'rho':>5}{'p':>8}", *(f"{each:>13}" for each in Range))
    for group in ["all", *sorted({each.group for each in people})]:
        members = [each for each in people if group in ("all", each.group)]
        rho, p = spearmanr([each.score for each in members], [each.difficulty for each in members])
        clusters = ", ".join(sorted({str(each.cluster) for each in members}))
        cells = (f"{mean_difficulty(members, each):>13}" for each in Range)
        print(f"{group:9}{len(members):6}  {clusters:10}{rho:5.2f}{p:8.1g}", *cells)


def mean_difficulty(people: list[Person], wanted: Range) -> str:
    values = [
        each.difficulty for each in people if range_of(*(each.score / 100).as_integer_ratio()) == wanted
    ]
    return f"{fmean(values):.0f} (n={len(values)})" if values else "-"


def require(condition: bool, fault: str) -> None:
    if not condition:
        sys.exit(f"Failed: {fault}.")


if __name__ == "__main__":
    main()
