"""A Dask scheduler and its workers, each a process of its own, on the loopback address only."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from distributed import Client

_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
_PATIENCE = 120  # seconds


class LocalCluster(NamedTuple):
    address: str
    workers: list[subprocess.Popen[bytes]]


@contextmanager
def local_cluster(workers: int) -> Iterator[LocalCluster]:
    processes: list[subprocess.Popen[bytes]] = []

    def start(role: str, *options: str | Path) -> None:
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *options, *_LOOPBACK]
        processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))

    with TemporaryDirectory() as scratch:
        card = Path(scratch, "scheduler.json")
        try:
            start("scheduler", "--port", "0", "--scheduler-file", card)
            for _ in range(workers):
                own = "--nthreads", "1", "--no-nanny", "--local-directory", scratch
                start("worker", "--scheduler-file", card, *own)
            address = _address_in(card)
            with Client(address, timeout=_PATIENCE, set_as_default=False) as client:
                client.wait_for_workers(workers, timeout=_PATIENCE)
            yield LocalCluster(address, processes[1:])
        finally:
            for process in processes:
                process.kill()
                process.wait()


def _address_in(card: Path) -> str:
    for _ in range(10 * _PATIENCE):
        try:
            return json.loads(card.read_text())["address"]
        except FileNotFoundError, ValueError:
            time.sleep(0.1)
    raise TimeoutError("The Dask scheduler did not start.")
