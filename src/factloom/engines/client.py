"""Calls a search service's JSON API: paced, retried, and with its keys kept out of messages."""

import os
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

import httpx

from factloom.engines.pacing import USER_AGENT, Pace, retry_after
from factloom.errors import EngineError

_ATTEMPTS, _LONGEST_WAIT, _TIMEOUT = 5, 120, 60
_PASSING_STATUSES = (429, 500, 502, 503, 504)
_LONGEST_QUOTE = 300
RESUME = "What was fetched is kept, so the same command goes on from here."


def secret(variable: str) -> str:
    value = os.environ.get(variable, "").strip()
    if not value.isprintable() or not value.isascii():
        raise EngineError(f"{variable} holds a character that no key has. Set it again.")
    return value


class Client:
    """It follows no redirect, which could carry a key to another server."""

    interval = 0.0  # the least seconds between requests
    remedy_if_refused = ""

    def __init__(self, name: str, headers: Mapping[str, str] | None = None) -> None:
        """`headers` are the secret ones."""
        self._name, self._pace = name, Pace()
        self._secrets = [value.split()[-1] for value in (headers or {}).values()]
        contact = os.environ.get("FACTLOOM_CONTACT", "").encode("ascii", "ignore").decode().split()
        agent = f"{USER_AGENT}/{version('factloom')}" + f" ({' '.join(contact)})" * bool(contact)
        self._http = httpx.Client(
            headers={"User-Agent": agent, "Accept": "application/json", **(headers or {})},
            timeout=_TIMEOUT,
        )

    def close(self) -> None:
        self._http.close()

    def is_busy(self, response: httpx.Response) -> bool:
        return response.status_code in _PASSING_STATUSES

    def pause(self, response: httpx.Response) -> float:
        """How long the server wants before the next request."""
        return max(retry_after(response.headers), self.interval)

    def call(self, url: httpx.URL, query: Mapping[str, Any] | None = None, body: Any = None) -> Any:
        """A GET, or a POST if there is a body."""
        trouble = ""
        for attempt in range(_ATTEMPTS):
            if (seconds := self._pace.remaining) > _LONGEST_WAIT:
                raise self.error(f"it asks for a wait of {seconds:,.0f} s. Try later. {RESUME}")
            self._pace.wait()
            try:
                response = self._http.request(
                    "POST" if body else "GET", url, params=query, json=body
                )
            except httpx.HTTPError as error:
                trouble = str(error) or type(error).__name__
            else:
                self._pace.hold(self.pause(response))
                if not self.is_busy(response):
                    return self._content(response)
                trouble = f"it is busy: {self._status(response)}"
            self._pace.hold(2**attempt)
        raise self.error(
            f"{_ATTEMPTS} tries failed ({trouble}). Check the address, or try later. {RESUME}"
        )

    def error(self, message: str) -> EngineError:
        return EngineError(f"{self._name}: {self._without_secrets(message)}")

    def _content(self, response: httpx.Response) -> Any:
        if response.status_code in (401, 403, 422) and self.remedy_if_refused:
            raise self.error(f"it refused ({self._status(response)}). {self.remedy_if_refused}")
        if response.is_redirect:
            raise self.error(f"it has moved to {response.headers['location']}. Give that address.")
        if not response.is_success:
            raise self.error(f"it answered {self._status(response)}. Check the address.")
        try:
            return response.json()
        except ValueError:
            raise self.error(
                "its answer is not JSON. Check that this is its API's address."
            ) from None

    def _status(self, response: httpx.Response) -> str:
        said = self._without_secrets(" ".join(response.text.split()))[:_LONGEST_QUOTE]
        return f"{response.status_code} {said or response.reason_phrase}"

    def _without_secrets(self, text: str) -> str:
        for each in self._secrets:
            text = text.replace(each, "[key]")
        return text
