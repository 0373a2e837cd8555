"""Runs a command in a process of its own, and measures what it cost."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import NamedTuple

FACTLOOM = (sys.executable, "-m", "factloom")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # user and system, workers included
    gigabytes: float  # the peak of the largest process, with the pages of files that it maps
    own_gigabytes: float  # of the first process without those; 0 where the system does not say

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} CPU), {self.gigabytes:.2f} GB"


def cost_of(*command: str | Path | int) -> Cost:
    # A child inherits its parent's peak memory, so a small process stands in between.
    done = subprocess.run(
        [sys.executable, __file__, *map(str, command)], capture_output=True, text=True, check=False
    )
    if done.returncode:
        sys.exit(done.stderr)
    return Cost(*map(float, done.stdout.split()))


def gigabytes_of(max_rss: int) -> float:
    return max_rss * (1 if sys.platform == "darwin" else 1024) / 1e9


def _watch_own_memory(process: int, peaks: list[int]) -> None:
    with suppress(OSError, IndexError):
        while True:
            status = Path(f"/proc/{process}/status").read_text()
            peaks.append(int(status.split("RssAnon:")[1].split()[0]))
            time.sleep(0.05)


if __name__ == "__main__":
    # An installed package has its bytecode, as the peers do; a checkout must be free to write it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    started, child = time.perf_counter(), subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
    own = [0]
    Thread(target=_watch_own_memory, args=(child.pid, own), daemon=True).start()
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - started
    print(seconds, usage.ru_utime + usage.ru_stime, *map(gigabytes_of, (usage.ru_maxrss, max(own))))
    sys.exit(bool(status))
