"""The broker of an installation without Redis: a folder for each queue, a file for each message.

Kombu's own filesystem transport lets a worker read a half-written file, and the worker dies.
"""

import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import virtual
from kombu.utils.json import dumps, loads


def _folder(queue: str) -> Path:
    folder: Path = settings.HOME / "broker" / queue
    folder.mkdir(parents=True, exist_ok=True)
    return folder


class Channel(virtual.Channel):
    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:
        draft = _folder(queue) / f"{time.time_ns()}-{uuid.uuid4()}"
        draft.write_text(dumps(message))
        draft.rename(draft.with_suffix(".json"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in sorted(_folder(queue).glob("*.json")):
            # Another worker may take it first, or a power cut may have left it empty.
            with suppress(FileNotFoundError, ValueError):
                text = path.read_bytes()
                path.unlink()
                return loads(text)
        raise Empty


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.05
