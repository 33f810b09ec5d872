"""How often one token may call."""

import time
from collections import Counter
from typing import Any

from django.conf import settings
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle


class TokenRate(BaseThrottle):
    """Counted in each web process's memory, so that no outage and no extra query can hold up an upload."""

    minute, calls = 0, Counter[Any]()

    def allow_request(self, request: Request, view: Any) -> bool:
        caller: Any = request.auth
        if caller is None:
            return True
        if (minute := int(time.time() // 60)) != TokenRate.minute:
            TokenRate.minute, TokenRate.calls = minute, Counter()
        self.calls[caller.id] += 1
        return bool(self.calls[caller.id] <= settings.CALLS_A_MINUTE)

    def wait(self) -> float:
        return 60 - time.time() % 60
