"""Fetches the pages that a Web search names, which are strangers' and not to be trusted."""

import socket
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer
from typing import Any, NamedTuple

import httpx

from factloom.engines.addresses import public_address
from factloom.engines.pacing import USER_AGENT, Pace, retry_after
from factloom.engines.robots import Robots
from factloom.engines.service import Missed
from factloom.errors import InputError
from factloom.sources.document import Document
from factloom.sources.files import InputFile, identify
from factloom.sources.readers import is_one_document, read_documents
from factloom.sources.streams import StoredFile

MOST_BYTES, MOST_SECONDS = 5 << 20, 20.0  # for each request
_MOST_REDIRECTS = 5
_INTERVAL, _LONGEST_WAIT = 1.0, 30.0  # between requests to one host


class _RefusedError(Exception):
    """Its arguments are those of `Missed`."""


class _Reply(NamedTuple):
    url: httpx.URL
    status: int
    headers: httpx.Headers
    content: bytes


class PageFetcher:
    def __init__(self) -> None:
        # A bare transport has no cookies, and no proxy that would look the host up again.
        # Connections are made by address, so one must not be kept for another host's name.
        self._transport = httpx.HTTPTransport(limits=httpx.Limits(max_keepalive_connections=0))
        self._paces: dict[str, Pace] = defaultdict(Pace)
        self._robots: dict[httpx.URL, Robots | Missed] = {}

    def close(self) -> None:
        self._transport.close()

    def document(self, url: str) -> Document | Missed:
        reply = self._follow(url, obeys_robots=True)
        if isinstance(reply, Missed):
            return reply
        return _read(reply) if reply.status == 200 else Missed(f"status {reply.status}")

    def _follow(self, address: str, *, obeys_robots: bool) -> _Reply | Missed:
        """Each step of a redirect passes the same checks as the first."""
        try:
            url = httpx.URL(address)
            for _ in range(_MOST_REDIRECTS + 1):
                url = url.copy_with(fragment=None)
                if url.scheme not in ("http", "https") or url.userinfo or not url.host:
                    return Missed("not a web address")
                robots = self._robots_of(url) if obeys_robots else Robots("")
                if isinstance(robots, Missed):
                    return robots
                if not robots.allows(url.raw_path.decode()):
                    return Missed("forbidden by robots.txt")
                reply = self._get(url, robots.delay)
                if not httpx.codes.is_redirect(reply.status) or "location" not in reply.headers:
                    return reply
                url = url.join(reply.headers["location"])
        except _RefusedError as refusal:
            return Missed(*refusal.args)
        except httpx.InvalidURL, ValueError, OverflowError:
            return Missed("not a web address")
        except httpx.HTTPError, OSError:
            return Missed("unreachable", may_pass=True)
        return Missed("too many redirects")

    def _robots_of(self, url: httpx.URL) -> Robots | Missed:
        """A site with no such file allows all. One that fails to give it allows nothing."""
        address = url.copy_with(raw_path=b"/robots.txt")
        if address not in self._robots:
            reply = self._follow(str(address), obeys_robots=False)
            if isinstance(reply, Missed):
                self._robots[address] = reply
            else:
                text = reply.content.decode(errors="replace") if reply.status == 200 else ""
                self._robots[address] = robots = Robots(text)
                self._paces[url.host].hold(robots.delay)
        return self._robots[address]

    def _get(self, url: httpx.URL, delay: float) -> _Reply:
        host, pace = url.raw_host.decode(), self._paces[url.host]
        if (address := public_address(host)) is None:
            raise _RefusedError("private address")
        if pace.remaining > _LONGEST_WAIT:
            raise _RefusedError("its site asks for a long wait", True)
        pace.wait()
        headers = {"Host": url.netloc.decode(), "User-Agent": USER_AGENT, "Accept-Encoding": "gzip"}
        try:
            with _time_limit() as extensions:
                extensions["sni_hostname"] = host  # which the certificate is checked against
                pinned = url.copy_with(host=address)
                request = httpx.Request("GET", pinned, headers=headers, extensions=extensions)
                with closing(self._transport.handle_request(request)) as response:
                    pace.hold(retry_after(response.headers))
                    if response.status_code == 429 or response.is_server_error:
                        raise _RefusedError(f"status {response.status_code}", True)
                    content = _content(response) if response.is_success else b""
        finally:
            pace.hold(max(delay, _INTERVAL))
        return _Reply(url, response.status_code, response.headers, content)


@contextmanager
def _time_limit() -> Iterator[dict[str, Any]]:
    """A request's extensions. A timeout on each read would let a server drip bytes for ever."""
    connections: list[socket.socket] = []
    expired: list[bool] = []

    def trace(event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            connection = details["return_value"].get_extra_info("socket")
            connections.append(cleanup.enter_context(connection.dup()))
            if expired:
                cut()

    def cut() -> None:
        expired.append(True)
        for connection in connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    with ExitStack() as cleanup:
        timer = Timer(MOST_SECONDS, cut)
        cleanup.callback(timer.cancel)
        timer.start()
        try:
            yield {"timeout": {"connect": MOST_SECONDS}, "trace": trace}
        except httpx.HTTPError:
            if not expired:
                raise
    if expired:
        raise _RefusedError("too slow", True)


def _content(response: httpx.Response) -> bytes:
    # Other encodings, or gzip within gzip, could unpack one block to gigabytes.
    if response.headers.get("content-encoding", "").lower() not in ("", "identity", "gzip"):
        raise _RefusedError("unreadable")
    content = bytearray()
    for block in response.iter_bytes():
        content += block
        if len(content) > MOST_BYTES:
            raise _RefusedError("too large")
    return bytes(content)


def _read(reply: _Reply) -> Document | Missed:
    """Through the ordinary readers: HTML, PDF, DOCX, Markdown or text."""
    media_type = reply.headers.get("content-type", "").partition(";")[0].strip().lower()
    with TemporaryDirectory(prefix="factloom-") as folder, suppress(InputError):
        (path := Path(folder, "page")).write_bytes(reply.content)
        stored = StoredFile(str(path), str(reply.url), len(reply.content))
        # A page about a file is often named like one, as in /wiki/Data.csv.
        name = "" if media_type == "text/html" else reply.url.path
        file = identify(stored, name, is_named=False, media_type=media_type)
        if isinstance(file, InputFile) and is_one_document(file):
            document = next(read_documents([file]))
            if isinstance(document, Document):
                return replace(document, url=str(reply.url))
    return Missed("unreadable")
