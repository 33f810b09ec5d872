"""Results a second, against the textbook version, with the same processes and the same PostgreSQL."""

import itertools
import json
import os
import selectors
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from statistics import median

from benchmarks.speed import clinic
from benchmarks.speed.calls import device_of
from benchmarks.speed.processes import web
from telerehab.commands import programs
from telerehab.therapy.models import Item
from tests.driver import EASIEST, run_of
from tests.live.services import fresh_database

CONNECTIONS = 8
PROCESSES = 2  # each on its own port, since on one port a single process can take every connection
DEVICES = 300


def request(path, headers, body):
    content = json.dumps(body).encode()
    lines = [f"POST {path} HTTP/1.1", "Host: 127.0.0.1", "Content-Type: application/json"]
    lines += [f"Content-Length: {len(content)}", *(f"{name}: {value}" for name, value in headers.items())]
    return "\r\n".join([*lines, "", ""]).encode() + content


def seconds_to_send(servers, requests, mark, expected):
    """On bare sockets, since the client shares the processors. Each reply must hold `mark` so many times."""
    waiting, selector, began = iter(requests), selectors.DefaultSelector(), time.perf_counter()
    for server, first in zip(servers * (CONNECTIONS // PROCESSES), waiting, strict=False):
        connection = socket.create_connection(("127.0.0.1", server.base_url.port))
        connection.sendall(first)
        selector.register(connection, selectors.EVENT_READ, bytearray())
    while selector.get_map():
        for (connection, _, _, reply), _ in selector.select():
            reply += connection.recv(2**16) or sys.exit("The server hung up.")
            head, _, body = reply.partition(b"\r\n\r\n")
            if not body or len(body) < int(head.partition(b"Content-Length: ")[2].split()[0]):
                continue
            assert reply.count(mark) == expected, reply
            reply.clear()
            if following := next(waiting, None):
                connection.sendall(following)
            else:
                selector.unregister(connection)
                connection.close()
    return time.perf_counter() - began


def against_the_textbook(repeats):
    """The sides take turns. Each device posts once in a turn, so every request finds no replan owed."""
    patients = list(clinic.running()[:DEVICES])
    ours = [(device_of(patient), _items_of(patient)) for patient in patients]
    with fresh_database(os.environ["DATABASE_URL"]) as url:
        variables = {"DATABASE_URL": url, "DJANGO_SETTINGS_MODULE": "benchmarks.textbook.settings"}
        made = subprocess.check_output(
            [sys.executable, "-m", "benchmarks.textbook", str(len(patients))],
            env=os.environ | variables,
            text=True,
        )
        theirs = [
            ({"Authorization": f"Token {token}"}, int(item))
            for token, item in map(str.split, made.splitlines())
        ]
        gunicorn = [sys.executable, "-m", *programs.web("{address}", 1).command]
        gunicorn[3] = "django.core.wsgi:get_wsgi_application()"
        with ExitStack() as stack:
            textbook = [stack.enter_context(web(gunicorn, **variables)) for _ in range(PROCESSES)]
            telerehab = [stack.enter_context(web(WEB_CONCURRENCY="1")) for _ in range(PROCESSES)]
            rates = {size: [] for size in (0, 1, 8, 100)}
            for _, size in itertools.product(range(repeats + 1), rates):
                clinic.forget_jobs()
                if size:
                    bodies = [
                        (device, [run_of(item) for item in (items * 2)[:size]]) for device, items in ours
                    ]
                    sent = [request("/api/v1/me/results", *each) for each in bodies]
                    seconds = seconds_to_send(telerehab, sent, b'"stored"', size)
                else:
                    sent = [
                        request("/results", device, run_of({"id": item, "parameters": EASIEST}))
                        for device, item in theirs
                    ]
                    seconds = seconds_to_send(textbook, sent, b"201 Created", 1)
                rates[size].append((size or 1) * len(sent) / seconds)
    clinic.forget_jobs()
    baseline, *batches = (median(each[1:]) for each in rates.values())
    yield "uploads, textbook", baseline, "results a second"
    for size, rate in zip(list(rates)[1:], batches, strict=True):
        yield f"uploads of {size}", rate, "results a second"
        yield f"uploads of {size}", rate / baseline, "times the textbook"


def _items_of(patient):
    items = Item.unscoped.filter(session__treatment__patient=patient).order_by("session__number", "position")
    return [{"id": str(item.id), "parameters": item.parameters} for item in items[:100]]
