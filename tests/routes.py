"""Every page and endpoint, from the URL configuration, with the ids of one clinic's real rows."""

import re
from tempfile import TemporaryFile

from django.urls import URLResolver, get_resolver

from tests.driver import run_of, settle


def _walk(patterns, prefix=""):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from _walk(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern).strip("^$"), each.callback


def _methods(view):
    if hasattr(view, "view_class"):
        return [
            name.upper()
            for name in ("get", "post", "put", "patch", "delete")
            if hasattr(view.view_class, name)
        ]
    return getattr(view, "methods", ["GET"])


CALLS = [(method, route) for route, view in _walk(get_resolver().url_patterns) for method in _methods(view)]
PAGES = [
    route
    for method, route in CALLS
    if method == "GET" and not route.startswith(("api/", "account/", "play", "healthz", "metrics", "files/"))
]


def address(route, ids):
    with_ids = re.sub(r"(\w+)/<uuid:\w+>", lambda found: f"{found[1]}/{ids[found[1]]}", route)
    with_code = with_ids.replace("outcomes/<slug:code>", "outcomes/cognitive_improvement")
    return "/" + re.sub(r"\(\?P<.*?\)|<.*?>", "bingo", with_code)


def furnish(ward, settle=settle):
    """Gives a clinic one of everything. Returns a patient and the ids that the API shows."""
    case = ward.treat()
    session = case.next()
    run = run_of(session["items"][0])
    case.upload(run)
    measured = case.measure("admission", fim=60)
    ward.post("clinic/retrain")
    settle()
    return case, {
        "patients": case.id,
        "assessments": ward.every(f"{case.path}/assessments")[0]["id"],
        "devices": ward.every(f"{case.path}/devices")[0]["id"],
        "treatments": case.treatment.split("/")[1],
        "blocks": case.blocks()[0]["id"],
        "sessions": session["id"],
        "items": session["items"][1]["id"],
        "results": run["id"],
        "measurements": measured["results"][0]["id"],
        "models": ward.every("models")[0]["id"],
        "staff": ward.every("staff")[0]["id"],
        "tokens": ward.every("tokens")[0]["id"],
    }


def upload(staff):
    from telerehab.exchange import actions

    with TemporaryFile(buffering=0) as file:
        file.write(b"reference,sex\nA1,f\n")
        return actions.upload(staff=staff, kind="patients", file=file)
