"""No patient's name or reference reaches the logs or the broker."""

import base64
import json
import socket
from urllib.parse import urlsplit

import pytest
import redis

from tests.driver import run_of
from tests.live.harness import suspended
from tests.live.waiting import wait_for

pytestmark = pytest.mark.live

NAME, REFERENCE = "Zzyzx", "MRN-770413"


def waiting_messages(installation, queue):
    if installation.redis:
        with redis.from_url(installation.redis.url, decode_responses=True) as client:
            return client.lrange(queue, 0, -1)
    return [path.read_text() for path in (installation.home / "broker" / queue).glob("*.json")]


def test_messages_name_a_queue_and_nothing_else(server, live_ward):
    case = live_ward.treat(name=NAME, reference=REFERENCE)
    live_ward.settle()
    with suspended(server.child("--queues=planning")):  # so that its messages pile up
        case.upload_session()
        case.upload_session()
        messages = wait_for(lambda: waiting_messages(server.installation, "planning"), "a message")

    for message in messages:
        assert not any(secret in message for secret in (NAME, REFERENCE, case.id))
        arguments, keywords, _ = json.loads(base64.b64decode(json.loads(message)["body"]))
        assert arguments in ([], ["planning"])
        assert keywords == {}


def test_logs_hold_no_name_reference_or_token(server, live_ward):
    case = live_ward.treat(name=NAME, reference=REFERENCE)
    case.play()
    refusals = [
        live_ward.send("POST", "patients", {"name": NAME, "reference": REFERENCE}),
        live_ward.send("POST", "patients", {"reference": "other", "birth_date": NAME}),
        live_ward.send("GET", f"patients/{REFERENCE}?name={NAME}"),
        case.device.send("GET", f"patients?reference={REFERENCE}"),
    ]
    assert all(reply.is_client_error for reply in refusals)
    assert (
        case.upload(run_of(case.next()["items"][0], parameters={NAME: REFERENCE}))[0]["status"] == "invalid"
    )
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as raw:
        raw.sendall(f"GET /api/v1/patients?name=Ana {NAME} HTTP/1.1\r\n\r\n".encode())  # an unescaped space
        assert b" 400 " in raw.recv(100)
    live_ward.settle()

    for secret in NAME, REFERENCE, live_ward.token, case.device.token:
        assert secret not in server.log
