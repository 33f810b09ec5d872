"""Nothing that was acknowledged is lost, whatever stops."""

import time
from contextlib import contextmanager

import pytest

from tests.driver import run_of
from tests.live.clients import connect
from tests.live.fixtures import install_for_tests, open_ward
from tests.live.harness import suspended
from tests.live.waiting import wait_for

pytestmark = pytest.mark.live


@contextmanager
def stopped(redis):
    redis.stop()
    try:
        yield
    finally:
        redis.start()


def frozen(redis):
    return suspended(redis.process)


def lease_on(server, case):
    jobs = server.installation.query("SELECT subject, lease FROM outbox_job WHERE kind = 'replan'")
    return next(lease for subject, lease in jobs if str(subject).replace("-", "") == case.id.replace("-", ""))


def catch_mid_job(server, case):
    """Gives the planning worker job after job, and returns it suspended with the lease in its hands."""
    worker, item = server.child("--queues=planning"), case.next()["items"][0]

    def caught():
        if case.is_up_to_date():
            case.upload(run_of(item))
        for _ in range(20):
            if lease_on(server, case):
                worker.suspend()
                time.sleep(0.5)  # a statement that it has sent may still commit
                if lease_on(server, case) and not case.is_up_to_date():
                    return True
                worker.resume()
        return False

    wait_for(caught, "the worker to hold the lease")
    return worker


@pytest.fixture(scope="module")
def redis_server(server):
    if server.installation.redis:
        yield server
    else:
        with install_for_tests(redis=True) as installation, installation.serve() as running:
            yield running


@pytest.mark.parametrize("outage", [stopped, frozen])
@pytest.mark.once
def test_without_redis_uploads_are_acknowledged_and_plans_catch_up(redis_server, outage, record_property):
    with connect(redis_server) as client:
        case = open_ward(redis_server, client).treat()
        case.ward.settle()
        with outage(redis_server.installation.redis):
            time.sleep(3)  # so that beat and the workers meet the outage too
            for _ in range(10):
                case.upload_session()
            assert not case.is_up_to_date()
            assert client.get(f"{redis_server.url}/healthz").status_code == 200
        returned = time.monotonic()
        case.settle()
        record_property("seconds_to_catch_up", time.monotonic() - returned)
        assert case.next()["block"] == 2
        case.ward.admit()
        case.ward.settle()
    assert "Traceback" not in redis_server.log
    assert "celery.beat" not in redis_server.log


@pytest.mark.once
def test_a_worker_goes_on_after_redis_misses_its_acknowledgement(redis_server):
    with connect(redis_server) as client:
        case = open_ward(redis_server, client).treat()
        case.ward.settle()
        worker = catch_mid_job(redis_server, case)
        with frozen(redis_server.installation.redis):
            worker.resume()
            case.settle()
            time.sleep(1.5)  # past the socket's timeout, yet too short for the worker to reconnect
        case.play(sessions=2)
        assert case.next()["number"] == 3


def test_a_worker_killed_mid_job_is_made_good(server, live_ward, record_property):
    case = live_ward.treat()
    live_ward.settle()
    catch_mid_job(server, case).kill()
    killed = time.monotonic()
    assert lease_on(server, case)
    assert not case.is_up_to_date()

    case.settle()
    record_property("seconds_to_recover", time.monotonic() - killed)
    live_ward.settle()
    assert [session["number"] for session in case.sessions()] == list(range(1, 11))
