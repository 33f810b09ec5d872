import base64
import hmac
import json
import threading
import time
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from django.test import Client
from django.utils import timezone

from telerehab.settings import single_sign_on
from tests.console.pages import Pages

PASSWORD = "known to the tests"


def code_for(secret):
    """RFC 6238, as an authenticator app works it out."""
    digest = hmac.digest(base64.b32decode(secret), (int(time.time()) // 30).to_bytes(8), "sha1")
    return f"{(int.from_bytes(digest[digest[-1] & 15 :][:4]) & 0x7FFFFFFF) % 10**6:06}"


def sign_in(staff, password=PASSWORD):
    return Pages(Client()).open("").click("Sign in", login=staff.email, password=password)


@pytest.fixture
def therapist(bingo_ward):
    member = bingo_ward.colleague()
    member.signed_in()
    return member.staff


@pytest.mark.django_db(transaction=True)  # other sign-ins end after the commit
def test_a_clinic_can_require_two_factors(bingo_ward, therapist, time_machine):
    administrator = Pages(bingo_ward.signed_in())
    bingo_ward.patch("clinic", {"requires_two_factor": True})
    page = sign_in(therapist)
    assert "requires two-factor" in page.text
    page = Pages(page.client).open("patients")
    secret = page.html.find(id="authenticator_secret")["value"]
    held_back = sign_in(therapist).client
    assert "Recovery codes" in page.click("Activate", code=code_for(secret)).text
    assert "login" in Pages(held_back).open("patients").path
    assert "staff.two_factor_changed" in [each["action"] for each in bingo_ward.every("audit")]
    assert Pages(page.client).open("patients").path == "/patients"

    time_machine.move_to(timezone.now() + timedelta(minutes=2))
    asked = sign_in(therapist)
    assert Pages(asked.client).open("patients").path.startswith("/account/")
    asked = sign_in(therapist)
    assert "Incorrect code" in asked.click("Sign In", code="000000").text
    assert asked.click("Sign In", code=code_for(secret)).path == "/"

    bingo_ward.patch("clinic", {"requires_two_factor": False})
    administrator.open(f"staff/{therapist.id}").click("Reset their two-factor sign-in")
    assert "login" in Pages(asked.client).open("patients").path
    assert sign_in(therapist).path == "/"


def test_failed_sign_ins_are_limited(therapist):
    for _ in range(5):
        sign_in(therapist, "a wrong guess")
    assert "Too many failed" in sign_in(therapist).text


def test_a_sign_in_ends_when_idle_or_revoked(bingo_ward, therapist, time_machine):
    pages = Pages(sign_in(therapist).client)
    for minutes, path in (29, "/jobs"), (29, "/jobs"), (31, "/account/login/?next=%2Fjobs"):
        time_machine.move_to(timezone.now() + timedelta(minutes=minutes))
        assert pages.open("jobs").path == path

    pages = Pages(sign_in(therapist).client)
    bingo_ward.patch(f"staff/{therapist.id}", {"is_active": False})
    assert "login" in pages.open("jobs").path


@pytest.fixture
def provider(settings):
    """A stand-in for a hospital's OpenID provider. It vouches for whatever is put in the dictionary."""
    claims = {"sub": "1"}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            endpoints = {
                f"{name}_endpoint": f"{url}/{name}" for name in ("authorization", "token", "userinfo")
            }
            body = {"/token": {"access_token": "granted"}, "/userinfo": claims}.get(self.path, endpoints)
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        do_POST = do_GET  # noqa: N815

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        settings.OIDC_URL = url = f"http://127.0.0.1:{server.server_port}"
        settings.SOCIALACCOUNT_PROVIDERS = single_sign_on(url, "telerehab", "secret", ["trusted.example"])
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield claims
        server.shutdown()


def through_the_provider(client):
    link = Pages(client).open("jobs").html.find("a", string="Sign in through your organisation")["href"]
    asked = parse_qs(urlsplit(client.get(link)["Location"]).query)
    assert asked["code_challenge"]
    return Pages(client).open(f"account/sso/callback/?code=given&state={asked['state'][0]}")


def test_single_sign_on_needs_the_second_factor_too(bingo_ward, provider, time_machine):
    bingo_ward.patch("clinic", {"requires_two_factor": True})
    provider.update(email=bingo_ward.admin.email, email_verified=True)
    page = through_the_provider(Client())
    time_machine.move_to(timezone.now() + timedelta(minutes=10))
    page.click("Activate", code=code_for(page.html.find(id="authenticator_secret")["value"]))
    assert "two-factor/authenticate" in through_the_provider(Client()).path


@pytest.mark.parametrize(
    ("email", "verified", "active", "let_in"),
    [
        ("Ana@example.org", True, True, True),
        ("ana@trusted.example", False, True, True),
        ("ana@example.org", False, True, False),
        ("ana@example.org", True, False, False),
        ("stranger@example.org", True, True, False),
    ],
)
def test_single_sign_on_admits_only_active_staff(
    bingo_ward, provider, client, email, verified, active, let_in
):
    for known in "ana@example.org", "ana@trusted.example":
        bingo_ward.post("staff", {"email": known, "is_active": active})
    provider.update(email=email, email_verified=verified)
    assert (through_the_provider(client).path == "/jobs") == let_in
    assert (client.get("/jobs").status_code == 200) == let_in
