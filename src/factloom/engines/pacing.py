"""Keeps requests to one server apart, and reads how long it asks a client to wait."""

from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic, sleep

import httpx

USER_AGENT = "factloom"


class Pace:
    def __init__(self) -> None:
        self._next = 0.0

    def hold(self, seconds: float) -> None:
        """The next request waits at least this long from now."""
        self._next = max(self._next, monotonic() + seconds)

    @property
    def remaining(self) -> float:
        return max(self._next - monotonic(), 0)

    def wait(self) -> None:
        if seconds := self.remaining:
            sleep(seconds)
        self._next = 0.0


def retry_after(headers: httpx.Headers) -> float:
    """In seconds, whether the header gives those or a date (RFC 9110). 0 if there is none."""
    value = headers.get("retry-after", "").strip()
    with suppress(ValueError, TypeError, OverflowError):
        if value.isdecimal():
            return float(value)
        return max((parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds(), 0)
    return 0
