"""`telerehab serve`, as whoever runs it meets it."""

import os
import signal
import socket
import stat
from contextlib import suppress
from urllib.parse import urlsplit

import psutil
import pytest
from django.conf import settings
from django.core.management import CommandError, call_command

from telerehab.home import secret_key
from tests.live.clients import LiveWard, connect
from tests.live.fixtures import install_for_tests
from tests.live.harness import install
from tests.live.waiting import wait_for

pytestmark = pytest.mark.live


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


def wait_until_gone(processes):
    wait_for(lambda: all(map(is_gone, processes)), "the processes to end")


def assert_stops_on(stop, server):
    port, processes = urlsplit(server.url).port, server.processes()
    assert processes
    server.process.send_signal(stop)
    status = server.process.wait(60)
    wait_until_gone(processes)
    socket.create_server(("127.0.0.1", port)).close()
    assert "Traceback" not in server.log
    return status


@pytest.fixture
def installation():
    with install_for_tests() as empty:
        yield empty


def test_first_start_stop_and_second_start(installation):
    with installation.serve() as first:
        token = installation.create_clinic("North")  # while `serve` is still migrating the empty home
        with connect(first) as client:
            assert LiveWard(client, token).every("tasks")
            assert assert_stops_on(signal.SIGTERM, first) == 0
    key_file = installation.home / "secret-key"
    key = key_file.read_text()
    assert len(key) >= 50
    assert stat.S_IMODE(key_file.stat().st_mode) == 0o600
    assert stat.S_IMODE(installation.home.stat().st_mode) == 0o700

    with installation.serve("--web-processes", "3", "--planning-workers", "2") as second:
        with connect(second) as client:
            assert LiveWard(client, token).every("tasks")
        wait_for(lambda: len(second.child("gunicorn").children()) == 3, "three web processes")
        assert sum("--queues=planning" in each.cmdline() for each in second.processes()) == 2
        assert_stops_on(signal.SIGKILL, second)
    assert key_file.read_text() == key


def test_ctrl_c_during_start_up_stops_everything(installation):
    with installation.serve() as server:
        server.child("beat")
        processes = server.processes()
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
        wait_until_gone(processes)
        assert "Traceback" not in server.log


def test_dead_children_are_restarted(server, live_ward):
    master = server.child("gunicorn")
    doomed = [master, *master.children(), server.child("beat")]
    master.kill()
    doomed[-1].kill()
    wait_until_gone(doomed)

    live_ward.admit()
    live_ward.settle()  # only a tick of beat starts a reclustering
    assert live_ward.get("clusters")["clustering"] == 1
    assert "The web server ended with status -9" in server.log


def test_it_listens_on_loopback_alone(server):
    port = urlsplit(server.url).port
    sockets = [each for process in server.processes() for each in process.net_connections()]
    assert {tuple(each.laddr) for each in sockets if each.status == psutil.CONN_LISTEN} == {
        ("127.0.0.1", port)
    }


def test_learning_and_training_give_way_to_planning(server, live_ward):
    def niceness(queue):
        return server.child(f"--queues={queue}").nice()

    wait_for(lambda: niceness("training") > niceness("learning") > niceness("planning"), "the priorities")
    assert niceness("planning") == os.nice(0)


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux shows another process's libraries")
def test_web_processes_do_not_load_scikit_learn(server, live_ward):
    def has_loaded_it(process):
        return any("/sklearn/" in each.path for each in process.memory_maps())

    case = live_ward.treat()
    case.play()
    live_ward.settle()
    for path in f"{case.path}/profile", f"{case.path}/predictions", "clusters", "models", "schema":
        live_ward.get(path)

    assert has_loaded_it(server.child("--queues=learning"))
    master = server.child("gunicorn")
    assert not any(map(has_loaded_it, [master, *master.children(), server.child("beat")]))


def test_a_taken_port_is_named(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = installation.run("serve", "--port", str(port), check=False)
    assert refused.returncode == 1
    assert f"port {port}: Address already in use" in refused.stderr
    assert "Traceback" not in refused.stderr


@pytest.mark.parametrize("option", ["--port=70000", "--web-processes=0", "--planning-workers=x", "--host="])
def test_a_bad_option_is_named(option):
    with pytest.raises(CommandError, match=f"argument {option.partition('=')[0]}"):
        call_command("serve", option)


def test_each_home_has_its_own_secret_key(tmp_path):
    assert secret_key(tmp_path) != settings.SECRET_KEY


@pytest.mark.parametrize(
    "setting",
    [
        "TELEREHAB_IDLE_MINUTES=0",
        "TELEREHAB_HOSTS=https://a.example",
        "DATABASE_URL=postgress://x",
        "EMAIL_URL=mail",
    ],
)
def test_a_bad_variable_is_named(setting):
    name, value = setting.split("=")
    with install() as installation:
        installation.environment[name] = value
        assert installation.run("check", check=False).stderr.startswith(f"{name} must be")
