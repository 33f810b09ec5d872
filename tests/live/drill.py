"""The fault drill: `python -m tests.live.drill [RESULTS] [KILLS] [SEED]`.

It runs on loopback, and ends by itself.
Devices post results, staff pin items and nights begin, while web servers, workers, two schedulers, Redis and
PostgreSQL are killed in a random order, and Redis is frozen and flushed.
"""

import itertools
import random
import sys
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress

import httpx
import redis

from tests.driver import BINGO, HARDEST, run_of
from tests.live.clients import LiveWard
from tests.live.deployment import deploy
from tests.live.harness import suspended
from tests.live.waiting import wait_for

CLINICS, RESULTS_A_PATIENT, MOST_AT_ONCE = 2, 500, 16
SECONDS_BETWEEN_KILLS = 2.5


class Persistent:
    """Sends a request again, to any web server, until it is answered."""

    def __init__(self, servers, luck):
        self.urls, self.luck, self.statuses = [each.url for each in servers], luck, Counter()
        self.client = httpx.Client(timeout=30, trust_env=False)

    def request(self, method, path, **options):
        def answered():
            with suppress(httpx.TransportError):
                address = f"{self.luck.choice(self.urls)}/api/v1/{path.split('/api/v1/')[-1]}"
                reply = self.client.request(method, address, **options)
                self.statuses[reply.status_code] += 1
                return reply.status_code != 503 and reply

        return wait_for(answered, "an answer")


class Drill:
    def __init__(self, deployment, *, results, kills, seed):
        self.deployment, self.results, self.kills, self.luck = deployment, results, kills, random.Random(seed)
        self.acknowledged, self.pinned, self.killed, self.progress = set(), [], Counter(), 0
        for service in "planning", "planning", "learning", "training", "beat", "beat":
            deployment.start(service)
        self.client = Persistent([deployment.start_web(WEB_CONCURRENCY="1") for _ in range(2)], self.luck)
        self.wards = [
            LiveWard(self.client, deployment.create_clinic(f"Clinic {n}", "--no-tasks"))
            for n in range(CLINICS)
        ]
        for ward in self.wards:
            ward.put("tasks/bingo", BINGO)
        patients = max(2 * CLINICS, results // RESULTS_A_PATIENT)
        self.cases = [self.wards[number % CLINICS].treat() for number in range(patients)]
        self.plans = {case.id: case.sessions() for case in self.cases}

    def run(self):
        with ThreadPoolExecutor() as pool:
            work = [pool.submit(self.upload, share) for share in (0, 1)] + [pool.submit(self.edit)]
            try:
                self.break_things()
            finally:
                self.progress = 1
            for each in work:
                each.result()
        wait_for(lambda: len(self._nights()) == CLINICS, "every night to begin")
        for ward in self.wards:
            ward.settle()
        return self.findings()

    def upload(self, share):
        """It keeps pace with the faults, so that they all fall among uploads."""
        sent, wanted = 0, self.results / 2
        for case in itertools.cycle(self.cases[share::2]):
            if sent >= wanted:
                return
            while sent >= self.progress * wanted:
                time.sleep(0.01)
            items = [item for session in self.plans[case.id][:5] for item in session["items"]]
            runs = [
                run_of(self.luck.choice(items), self.luck.randrange(21))
                for _ in range(self.luck.randint(1, MOST_AT_ONCE))
            ]
            assert {each["status"] for each in case.upload(*runs)} <= {"stored", "duplicate"}
            self.acknowledged.update(uuid.UUID(run["id"]) for run in runs)
            sent += len(runs)

    def edit(self):
        places = [
            (case, item)
            for case in self.cases
            for session in self.plans[case.id][5:]
            for item in session["items"]
        ]
        for case, item in self.luck.sample(places, min(len(places), 10 * self.kills)):
            case.ward.patch(f"items/{item['id']}", {"parameters": HARDEST})
            self.pinned.append(item["id"])
            time.sleep(SECONDS_BETWEEN_KILLS / 10 * (self.progress < 1))

    def break_things(self):
        deployment = self.deployment
        kinds = {"redis": [deployment.redis], "postgres": [deployment.postgres]}
        for container in deployment.containers:
            kinds.setdefault(container.service, []).append(container)
        rounds = (self.luck.sample(list(kinds), len(kinds)) for _ in itertools.count())
        for number, kind in enumerate(itertools.islice(itertools.chain.from_iterable(rounds), self.kills)):
            self.progress = (number + 0.5) / self.kills
            time.sleep(self.luck.uniform(0, 0.3))
            victim = self.luck.choice(kinds[kind])
            victim.stop()
            self.killed[kind] += 1
            self.progress = (number + 0.99) / self.kills
            time.sleep(self.luck.uniform(0, 1))
            victim.start()
            if number in (self.kills // 4, self.kills // 2):
                name = f"Clinic {int(number == self.kills // 2)}"
                deployment.query(
                    f"UPDATE clinics_clinic SET last_night = last_night - 1 WHERE name = '{name}' RETURNING 1"
                )
            if number % 4 == 1:
                with redis.from_url(deployment.redis.url) as broker:
                    broker.flushall()
            with suspended(deployment.redis.process) if number % 4 == 3 else nullcontext():
                time.sleep(SECONDS_BETWEEN_KILLS)

    def findings(self):
        query = self.deployment.query
        stored = Counter(uid for [uid] in query("SELECT uid FROM therapy_result"))
        items = {item["id"]: item for case in self.cases for item in case.items()}
        plans = [case.settings() for case in self.cases]
        for case in self.cases:  # a plan is up to date if planning it once more changes nothing
            case.ward.patch(case.path, {"name": "Again"})
            case.settle()
        return {
            "lost results": len(self.acknowledged - stored.keys()),
            "doubled or unsent results": stored.total() - len(self.acknowledged & stored.keys()),
            "stale plans": sum(plan != case.settings() for plan, case in zip(plans, self.cases, strict=True)),
            "lost edits": sum(
                (items[each]["pinned"], items[each]["parameters"]) != (True, HARDEST) for each in self.pinned
            ),
            "nights not trained once": sum(row != (1, 1, 1, 1) for row in self._nights()),
            "server errors": self.client.statuses[500],
        }

    def _nights(self):
        return self.deployment.query(
            """SELECT requested, done,
                (SELECT count(*) FROM clinics_auditentry
                    WHERE subject_id = subject AND action = 'clinic.night_begun'),
                (SELECT max(number) FROM outcomes_modelversion WHERE clinic_id = subject)
            FROM outbox_job WHERE kind = 'retrain'"""
        )


def main(results=20_000, kills=50, seed=1):
    with deploy() as deployment:
        drill = Drill(deployment, results=results, kills=kills, seed=seed)
        findings = drill.run()
    print(f"{len(drill.acknowledged):,} results, {len(drill.pinned)} edits, kills {dict(drill.killed)}")
    print(f"Replies {dict(drill.client.statuses)}\n{findings}")
    return findings


if __name__ == "__main__":
    sys.exit(any(main(*map(int, sys.argv[1:])).values()))
