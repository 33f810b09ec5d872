"""The Compose file's own commands, as plain processes that share only a private PostgreSQL and Redis."""

import os
import secrets
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import yaml

from tests.live.harness import Installation
from tests.live.services import Postgres, Redis, free_port
from tests.live.waiting import PATIENCE, wait_for

DOCKER = Path(__file__).parents[2] / "docker"
SERVICES = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]


class Container:
    """One service's command, with a home of its own."""

    def __init__(self, deployment, service, **variables):
        self.service = service
        self.home = Path(tempfile.mkdtemp(dir=deployment.folder))
        self.log = self.home.with_suffix(".log")
        self.environment = deployment.environment | {"TELEREHAB_HOME": str(self.home), **variables}

    def start(self, command=None):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command or SERVICES[self.service]["command"],
                env=self.environment,
                stdout=log,
                stderr=log,
                process_group=0,
            )
        return self

    def stop(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def is_healthy(self):
        _, check = SERVICES[self.service]["healthcheck"]["test"]
        ran = subprocess.run(check.replace("$$", "$"), shell=True, env=self.environment, capture_output=True)
        return ran.returncode == 0


class Deployment(Installation):
    def __init__(self, folder, stack, variables):
        self.postgres = stack.enter_context(Postgres(*SERVICES["postgres"]["command"][1:]))
        super().__init__(folder, database_url=self.postgres.url, redis=stack.enter_context(Redis()))
        self.environment |= {
            "TELEREHAB_SECRET_KEY": secrets.token_hex(32),
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            **variables,
        }
        self.containers, self._stack = [], stack
        assert Container(self, "migrate").start().process.wait(PATIENCE) == 0

    def start(self, service, command=None, **variables):
        container = Container(self, service, **variables).start(command)
        self._stack.callback(container.stop)
        self.containers.append(container)
        return container

    def start_web(self, **variables):
        port = free_port()
        container = self.start("web", TELEREHAB_LISTEN=f"127.0.0.1:{port}", **variables)
        container.port, container.url = port, f"http://127.0.0.1:{port}"
        wait_for(container.is_healthy, "the web server")
        return container


@contextmanager
def deploy(**variables):
    with ExitStack() as stack:
        yield Deployment(
            Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="telerehab-"))), stack, variables
        )
