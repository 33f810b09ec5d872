"""Logs that hold no patient data."""

import logging
import traceback
from typing import Any


class Formatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:  # noqa: N802
        """Says where and what kind. The message is left out: it can quote a row or a request."""
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + f"{kind.__module__}.{kind.__qualname__}"
