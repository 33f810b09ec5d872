"""Backups, a full disk and erasure, on real installations."""

import json
import os
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import pytest

from tests.driver import run_of
from tests.live.clients import LiveWard, connect
from tests.live.fixtures import install_for_tests, open_ward
from tests.live.harness import Installation, install
from tests.live.services import Postgres
from tests.live.waiting import wait_for

pytestmark = pytest.mark.live


def tables_of(path):
    with ZipFile(path) as backup:
        return {name: list(map(json.loads, backup.read(name).splitlines())) for name in backup.namelist()}


@pytest.fixture(scope="module")
def own_server():
    """Not the shared one, whose other tests would fill a backup and hold up a worker."""
    with install_for_tests() as installation, installation.serve() as running:
        yield running


@pytest.fixture
def own_ward(own_server):
    with connect(own_server) as client:
        yield open_ward(own_server, client)


@pytest.mark.once  # on PostgreSQL it covers both
def test_a_backup_taken_under_load_restores_to_the_same_rows(own_server, own_ward, tmp_path):
    case, done, acknowledged = own_ward.treat(name="Ibáñez"), threading.Event(), []
    case.measure("admission", "2026-01-05", walk_speed=0.8, smoker="no")
    own_ward.post("clinic/retrain")
    item = case.next()["items"][0]

    def upload():
        while not done.wait(0.02):
            acknowledged.extend(each["id"] for each in case.upload(run_of(item), run_of(item)))

    with ThreadPoolExecutor() as pool:
        load = pool.submit(upload)
        before = set(wait_for(lambda: acknowledged, "an upload"))
        try:
            own_server.installation.run("backup", backup := tmp_path / "backup.zip")
        finally:
            done.set()
    load.result()
    tables = tables_of(backup)
    batches = [row for row in tables["clinics.auditentry.jsonl"] if "results.recorded" in row]
    assert len(acknowledged) >= len(tables["therapy.result.jsonl"]) == 2 * len(batches) > len(before)
    assert backup.stat().st_mode & 0o077 == 0

    # From PostgreSQL it goes to SQLite, and from there back: the move that a growing clinic makes.
    for postgres_url in dict.fromkeys([None, os.environ.get("TEST_DATABASE_URL")]):
        with install(postgres_url=postgres_url) as restored:
            restored.run("restore", backup)
            restored.run("backup", backup := tmp_path / f"again-{bool(postgres_url)}.zip")
            assert tables_of(backup) == tables
            assert "not empty" in restored.run("restore", backup, check=False).stderr
            if postgres_url == os.environ.get("TEST_DATABASE_URL"):
                with restored.serve() as server, connect(server) as client:
                    case.ward, case.device.client = LiveWard(client, own_ward.token), client
                    assert before <= {each["id"] for each in case.results()}
                    assert case.upload(run_of(item))[0]["status"] == "stored"


def test_after_erasure_no_trace_is_left(own_server, own_ward, tmp_path):
    installation, secrets = (
        own_server.installation,
        ["Zzyzx", "MRN-770413", "Quuxitis", "1951-07-13", "Plugh"],
    )
    case = own_ward.treat(name=secrets[0], reference=secrets[1], diagnosis=secrets[2], birth_date=secrets[3])
    case.play()
    own_ward.patch(case.path, {"name": "Plugh"})
    own_ward.post(f"{case.path}/devices", {"name": "Zzyzx's phone"})
    own_ward.post(f"{case.path}/results/{case.results()[0]['id']}/void", {"reason": "Zzyzx's son played"})

    def traces():
        if installation.database_url:
            installation.query("CHECKPOINT")
            files = """SELECT pg_read_binary_file(pg_relation_filepath(oid)) FROM pg_class
                WHERE relfilenode > 0 AND relpersistence = 'p'"""
            held = [content for [content] in installation.query(files)]
        else:
            held = []
        held += [
            path.read_bytes()
            for path in installation.folder.rglob("*")
            if path.is_file() and "broker" not in path.parts
        ]
        return {each for each in secrets if any(each.lower().encode() in content.lower() for content in held)}

    assert {"Plugh", "Quuxitis"} <= traces()
    own_ward.post(f"{case.path}/erase", {"reference": secrets[1]})
    own_ward.settle()
    assert traces() == set()


@contextmanager
def small_disk(folder):
    folder.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", folder], capture_output=True
    ).returncode:
        pytest.skip("it takes the right to mount a small disk")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk_gives_503_and_no_false_acknowledgement(tmp_path):
    with ExitStack() as stack:
        disk = stack.enter_context(small_disk(Path(stack.enter_context(TemporaryDirectory())) / "disk"))
        disk.parent.chmod(0o711)
        postgres = os.environ.get("TEST_DATABASE_URL") and stack.enter_context(Postgres(tables_in=disk))
        installation = Installation(tmp_path, database_url=postgres and postgres.url, redis=None)
        installation.home = installation.home if postgres else disk
        installation.environment["TELEREHAB_HOME"] = str(installation.home)
        server = stack.enter_context(installation.serve())
        case = open_ward(server, stack.enter_context(connect(server))).treat()
        item, acknowledged = case.next()["items"][0], set()

        with suppress(OSError), (disk / "filler").open("wb", buffering=0) as filler:
            while filler.write(bytes(2**16)):
                pass
        for _ in range(200):
            runs = [run_of(item) for _ in range(200)]
            if (reply := case.device.send("POST", "me/results", runs)).status_code != 200:
                break
            acknowledged.update(run["id"] for run in runs)
        assert (reply.status_code, reply.headers["Retry-After"]) == (503, "5")

        (disk / "filler").unlink()
        assert {each["id"] for each in case.results()} == acknowledged
        assert {each["status"] for each in case.upload(*runs)} == {"stored"}
