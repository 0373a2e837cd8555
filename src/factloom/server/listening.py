"""Opens the server's port, and runs the application on it."""

import errno
import socket
from urllib.parse import quote

import uvicorn
from starlette.types import ASGIApp

from factloom.errors import FactloomError

USUAL_PORT = 8642


def listen(address: str, port: int | None) -> socket.socket:
    """With no port given: the usual one, or any if that is taken."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        listener = socket.create_server(
            (address, USUAL_PORT if port is None else port), family=family
        )
    except (OSError, OverflowError) as error:
        if port is None and getattr(error, "errno", 0) == errno.EADDRINUSE:
            return listen(address, 0)
        raise FactloomError(
            f"Cannot listen on {address}, port {port or USUAL_PORT}: {error}. "
            "Choose another --port or --host."
        ) from error
    # Connections inherit this. Without it, a small response may wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def page_address(listener: socket.socket, token: str = "") -> str:
    """A browser sends no fragment, so the token stays out of logs."""
    address, port = listener.getsockname()[:2]
    host = socket.gethostname() if address in ("0.0.0.0", "::") else address
    host = f"[{host}]" if ":" in host else host
    return f"http://{host}:{port}/" + (f"#token={quote(token, safe='')}" if token else "")


def server_for(app: ASGIApp) -> uvicorn.Server:
    """Start it with `run([listener])`."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=3,
    )
    return uvicorn.Server(config)
