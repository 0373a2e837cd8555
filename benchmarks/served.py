"""A server on loopback, and a client for it."""

import http.client
import json
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from processes import FACTLOOM


class Client:
    """One connection that stays open. The standard library adds least time of its own."""

    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port)

    def call(self, path: str, body: Any = None) -> tuple[int, Any]:
        method, content = ("POST", json.dumps(body).encode()) if body else ("GET", None)
        headers = {"content-type": "application/json"}
        self._connection.request(method, f"/api/{path}", content, headers)
        response = self._connection.getresponse()
        content, is_json = response.read(), response.getheader("content-type") == "application/json"
        return response.status, json.loads(content) if is_json else content

    def close(self) -> None:
        """The next call opens another. The server closes one that has been idle for seconds."""
        self._connection.close()


@contextmanager
def serving(index: Path, work: Path) -> Iterator[int]:
    relations = work / "workbench.relations"
    shutil.rmtree(relations, ignore_errors=True)
    command = [*FACTLOOM, "serve", index, "--port", "0", "--relations", relations, "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield int(server.stderr.readline().rstrip("/\n").rpartition(":")[2])
        finally:
            server.terminate()
