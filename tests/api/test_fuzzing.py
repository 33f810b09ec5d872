"""Schemathesis, against the project's own schema. FUZZ_CASES sets how many cases it tries in all."""

import itertools
import json
import os
import re
from collections import Counter
from contextlib import suppress
from urllib.parse import quote, urlencode

import schemathesis
from django.db import transaction
from hypothesis import Phase, given, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from requests import Request
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.routes import furnish

CASES = int(os.environ.get("FUZZ_CASES", 300))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


def address_of(case, ids, real):
    """Mostly with real ids, since a made-up one never gets past the 404."""

    def filled(found):
        known = ids.get(found[1], {"outcomes": "discharge_fim"}.get(found[1], "bingo"))
        return f"{found[1]}/{known if real else quote(str(case.path_parameters[found[2]]), safe='%')}"

    return re.sub(r"(\w+)/{(\w+)}", filled, case.path) + "?" + urlencode(case.query or {}, doseq=True)


def test_no_call_fails_or_answers_off_the_schema(bingo_ward):
    patient, ids = furnish(bingo_ward)
    schema = schemathesis.openapi.from_dict(bingo_ward.get("schema"))
    operations, statuses, faults = [each.ok() for each in schema.get_all_operations()], Counter(), {}

    def attempt(case, real):
        caller = patient.device if "/me/" in case.path else bingo_ward
        caller.client.raise_request_exception = False
        body = json.dumps(case.body, default=repr).encode() if case.media_type else None
        with transaction.atomic():
            reply = caller.send(case.method.upper(), path := address_of(case, ids, real), body)
            transaction.set_rollback(True)
        statuses[reply.status_code] += 1
        response = schemathesis.Response(
            reply.status_code,
            {name: [value] for name, value in reply.items()},
            reply.content,
            Request(case.method, f"http://localhost{path}").prepare(),
            elapsed=0,
            verify=False,
        )
        try:
            case.validate_response(response, checks=CHECKS)
        except BaseExceptionGroup as failures:
            faults.setdefault((case.method, case.path), (path, body, str(failures.exceptions[0])[:300]))

    # An operation with nothing to vary runs out of cases, so the others make up for it.
    for lap in itertools.takewhile(lambda _: statuses.total() < CASES, itertools.count()):
        for operation in operations:
            cases = operation.as_strategy(generation_mode=list(GenerationMode)[lap % 2])

            @seed(lap)
            @settings(
                max_examples=max(2, CASES // (2 * len(operations))),
                phases=[Phase.generate],
                derandomize=False,
                database=None,
            )
            @given(cases, st.sampled_from([True, True, True, False]))
            def run(case, real):
                attempt(case, real)

            with suppress(Unsatisfiable):
                run()
    print(f"{statuses.total()} cases: {dict(statuses)}")
    assert not faults, "\n".join(map(str, faults.items()))
    assert statuses[200] > CASES / 10
