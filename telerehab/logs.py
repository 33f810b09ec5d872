"""Logs as lines of JSON that hold no patient data."""

import json
import logging
import traceback
from datetime import UTC, datetime
from typing import Any

SEE_NO_PATIENTS = ("telerehab", "celery", "kombu")  # other loggers quote requests, which can hold anything


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _message(record),
        }
        if request := getattr(record, "request", None):
            line |= {
                "route": getattr(getattr(request, "resolver_match", None), "route", None),
                "status": getattr(record, "status_code", None),
            }
        if record.exc_info and (kind := record.exc_info[0]):
            # Its message is left out: it can quote a row or a request.
            frames = traceback.extract_tb(record.exc_info[2])
            line["error"] = f"{kind.__module__}.{kind.__qualname__}"
            line["trace"] = [f"{each.filename}:{each.lineno} {each.name}" for each in frames]
        return json.dumps(line)


def _message(record: logging.LogRecord) -> str:
    if record.name.startswith(SEE_NO_PATIENTS):
        return record.getMessage()
    if hasattr(record, "request"):
        return "A request failed or was refused."
    return str(record.msg) if isinstance(record.msg, str) else type(record.msg).__name__
