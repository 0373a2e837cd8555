"""Stands before every request: checks its sender, and limits its size and its time."""

import asyncio
from dataclasses import dataclass
from threading import Event

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from factloom.progress import stopped_by, stopping_point
from factloom.server.access import Access
from factloom.server.outputs import Problem
from factloom.server.problems import StoppedError

_EXPORT_FACTOR = 20  # an export reads evidence for every row
# With trusted types and no policy, the browser refuses to turn any string into markup.
_POLICY = (
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "object-src 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
_SAFE_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),
]


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    body_bytes: int = 8 << 20


def problem(status: int, error: str, column: int | None = None) -> JSONResponse:
    challenge = {"www-authenticate": "Bearer"} if status == 401 else None
    return JSONResponse(Problem(error=error, column=column).model_dump(), status, challenge)


def while_wanted(stage: str, done: float, total: float | None) -> None:
    """A progress callback that stops the work once its client has left or its time is up."""
    stopping_point()


class Guard:
    def __init__(self, app: ASGIApp, access: Access, limits: Limits) -> None:
        self._app, self._access, self._limits = app, access, limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        exchange = _Exchange(scope, receive, send)
        is_page = scope["path"] == "/" or scope["path"].startswith("/page/")
        if refusal := self._access.refusal(Headers(scope=scope), is_api=not is_page):
            await exchange.refuse(*refusal)
            return
        try:
            async with asyncio.timeout(self._limits.seconds):
                is_whole = await exchange.read_body(self._limits.body_bytes)
        except TimeoutError:
            await exchange.refuse(408, "The request was too slow to arrive. Send it again.")
            return
        if not is_whole:
            limit = f"{self._limits.body_bytes:,} bytes"
            await exchange.refuse(413, f"The request is over {limit}. Use the command line.")
            return
        seconds = self._limits.seconds * (_EXPORT_FACTOR if "/export/" in scope["path"] else 1)
        watcher = asyncio.create_task(exchange.watch(seconds))
        try:
            with stopped_by(exchange.check):  # the route's thread inherits it
                await self._app(scope, exchange.receive, exchange.send)
        finally:
            if not exchange.abandoned.is_set():
                watcher.cancel()


class _Exchange:
    """One request and its response.

    A thread cannot be interrupted, so late work is answered for, told to stop, and then ignored.
    """

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._scope, self._receive, self._send = scope, receive, send
        self._body: bytearray | None = bytearray()
        self._has_started, self._client_left = False, asyncio.Event()
        self.abandoned = Event()

    def check(self) -> None:
        if self.abandoned.is_set():
            raise StoppedError("The request was abandoned.")

    async def read_body(self, most: int) -> bool:
        body, has_more = bytearray(), True
        while has_more and len(body) <= most:
            message = await self._receive()
            body += message.get("body", b"")
            has_more = message.get("more_body", False)
        self._body = body
        return len(body) <= most

    async def watch(self, seconds: float) -> None:
        try:
            async with asyncio.timeout(seconds):
                await self._receive()  # after the body, only a disconnection can come
        except TimeoutError:
            if self._has_started:
                return
            self.abandoned.set()
            await self.refuse(
                503,
                f"This took more than {seconds:g} seconds. Narrow it, use the command line, "
                "or start the server with a longer --timeout.",
            )
        self.abandoned.set()
        self._client_left.set()

    async def receive(self) -> Message:
        body, self._body = self._body, None
        if body is not None:
            return {"type": "http.request", "body": bytes(body)}
        await self._client_left.wait()
        return {"type": "http.disconnect"}

    async def send(self, message: Message) -> None:
        if not self.abandoned.is_set():
            await self._send_safely(message)

    async def refuse(self, status: int, reason: str) -> None:
        await problem(status, reason)(self._scope, self._receive, self._send_safely)

    async def _send_safely(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self._has_started = True
            message["headers"] = [*message.get("headers", ()), *_SAFE_HEADERS]
        await self._send(message)
