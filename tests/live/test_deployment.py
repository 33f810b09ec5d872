import json
import ssl

import httpx
import pytest

from tests.live import drill
from tests.live.clients import LiveWard
from tests.live.deployment import DOCKER, deploy
from tests.live.fixtures import need_postgres, need_program
from tests.live.services import free_port
from tests.live.waiting import PATIENCE, wait_for

pytestmark = [pytest.mark.live, pytest.mark.apart]


def test_the_compose_file_serves_a_clinic_over_tls():
    need_postgres()
    with deploy(TELEREHAB_HOSTS="localhost") as deployment:
        for service in "planning", "learning", "training", "beat":
            deployment.start(service)
        web, port = deployment.start_web(), free_port()
        wait_for(lambda: all(each.is_healthy() for each in deployment.containers), "every health check")
        checked = deployment.run("check", "--deploy", "--fail-level", "WARNING")
        assert "no issues" in checked.stdout

        places = {"PROXY_ADDRESS": "127.0.0.1", "PROXY_HTTP_PORT": free_port(), "PROXY_HTTPS_PORT": port}
        places |= {"WEB_HOST": "127.0.0.1", "WEB_PORT": web.port, "XDG_DATA_HOME": deployment.folder}
        places |= {
            "XDG_CONFIG_HOME": deployment.folder,
            "TELEREHAB_HOST": "localhost",
            "TELEREHAB_TLS": "internal",
        }
        command = [need_program("caddy"), "run", "--config", DOCKER / "Caddyfile"]
        proxy = deployment.start("proxy", command, **{name: str(value) for name, value in places.items()})
        wait_for(lambda: "certificate obtained" in proxy.log.read_text(), "a certificate")
        trust = ssl.create_default_context(cafile=deployment.folder / "caddy/pki/authorities/local/root.crt")

        with httpx.Client(
            base_url=f"https://localhost:{port}/api/v1/", verify=trust, trust_env=False, timeout=PATIENCE
        ) as client:
            LiveWard(client, deployment.create_clinic("North")).treat().play()
            page = client.get(f"https://localhost:{port}/account/login/")
            assert "Secure" in page.headers["Set-Cookie"]
            assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
            assert httpx.get(f"{web.url}/patients", trust_env=False).headers["Location"].startswith("https:")

            deployment.postgres.stop()
            assert (
                client.get("patients?reference=Zzyzx", headers={"Authorization": "Bearer x"}).status_code
                == 503
            )
            assert json.loads(web.log.read_text().splitlines()[-1])["status"] == 503
        assert not any("Zzyzx" in each.log.read_text() for each in deployment.containers)


def test_a_short_fault_drill():
    need_postgres()
    findings = drill.main(results=1000, kills=7)
    assert findings == dict.fromkeys(findings, 0)
