"""Who may use the server: the names that it answers to, and the token that it asks for."""

import ipaddress
import secrets
import socket
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from factloom.errors import FactloomError

_SHORTEST_TOKEN = 16


@dataclass(frozen=True)
class Access:
    token: str = ""
    names: frozenset[str] = frozenset()  # besides this machine's loopback names
    any_address: bool = False  # a rebound DNS name is never a bare address, so those are safe

    @classmethod
    def for_address(cls, address: str, token: str = "", names: Iterable[str] = ()) -> Self:
        """A server that others can reach, directly or by a proxy's name, always has a token."""
        if token and (len(token) < _SHORTEST_TOKEN or not token.isascii() or " " in token):
            raise FactloomError(
                f"The token must be {_SHORTEST_TOKEN} or more ASCII characters with no space. "
                "Give a longer one, or none to have one made."
            )
        is_exposed = not is_loopback(address)
        known = {*names, *([address, socket.gethostname()] if is_exposed else [])}
        token = token or (secrets.token_urlsafe(24) if known else "")
        return cls(token, frozenset(name.lower() for name in known), is_exposed)

    def refusal(self, headers: Mapping[str, str], is_api: bool) -> tuple[int, str] | None:
        """The status and the reason, if the request must be refused. The page holds no data."""
        host = headers.get("host", "").lower()
        if not self._answers_to(host):
            return 403, "The Host header names another server. To allow a name, use --allow-host."
        origin = headers.get("origin", f"http://{host}").lower()
        is_foreign = is_api and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign or origin not in (f"http://{host}", f"https://{host}"):
            return 403, "The request comes from another site's page. Use the server's own page."
        scheme, _, given = headers.get("authorization", "").partition(" ")
        is_known = secrets.compare_digest(given.encode(), self.token.encode())
        if is_api and self.token and not (is_known and scheme.lower() == "bearer"):
            return 401, (
                "This server needs its token. Open the whole address that `factloom serve` "
                "printed, or send the header Authorization: Bearer TOKEN."
            )
        return None

    def _answers_to(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        return is_loopback(name) or name in self.names or (self.any_address and _is_address(name))


def is_loopback(name: str) -> bool:
    return name == "localhost" or (_is_address(name) and ipaddress.ip_address(name).is_loopback)


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
