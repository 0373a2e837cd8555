"""Times the 24 needs warm, and runs hostile queries, each in a process of its own.

    python -m benchmarks.textjoiner.speed --shared PATH --work DIR [--cpu]

A time covers the first 20 rows with their evidence. `--cpu` counts processor time instead of wall
time, for a machine that is busy with other work.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import factloom
from benchmarks import corpora
from benchmarks.textjoiner.judging import read_needs, wikipedia_index
from benchmarks.textjoiner.quality import DEPTH, print_table

HOSTILE = {
    "ten gaps": "$x" + " ... the" * 10 + " $y",
    "gaps between variables": " ... ".join(f"$v{n}" for n in range(10)),
    "wildcards": "$x" + " *" * 40 + " $y",
    "common words": '"the $x" AND "of $x" AND "$x , $y" AND "$y and $z"',
    "no shared variable": '"the $x" AND "of $y" AND "in $z"',
    "a product that fits": '"city of $x" AND "born in the $y"',
    "deep nesting": "(" * 500 + '"of $x"' + ")" * 500,
    "nesting that fits": '("of $x" AND (' * 15 + '"in $x"' + ' OR "the $x"))' * 15,
    "many branches": " OR ".join(['"$x , $y"'] * 250),
    "a long chain": " AND ".join(f'"$v{n} , $v{n + 1}"' for n in range(200)),
}


def warm_ms(index: factloom.Index, query: str, infer: bool, clock: Callable[[], float]) -> float:
    times = []
    for _ in range(4 if infer else 8):
        started = clock()
        for row in index.query(query, limit=DEPTH, infer=infer):
            row.cells()
        times.append(clock() - started)
    return 1000 * median(times[1:])


def outcome(index: Path, query: str, cpu: bool) -> tuple[float, int, str]:
    """Seconds, peak megabytes with the mapped index included, and how the query ended."""
    command = [sys.executable, "-m", "factloom", "query", index, query, "--limit", str(DEPTH)]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        said = child.stderr.read().decode()
        _, status, usage = os.wait4(child.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime if cpu else time.perf_counter() - started
    ending = "answered" if not status else "refused" if said.startswith("Error:") else "CRASHED"
    return seconds, usage.ru_maxrss // 1024, ending


def main() -> None:
    parser = corpora.parser(__doc__)
    parser.add_argument("--cpu", action="store_true", help="count processor time")
    options = parser.parse_args()
    index = wikipedia_index(options.shared, options.work)
    clock = time.process_time if options.cpu else time.perf_counter
    # A child's peak memory starts from this process's, so these run before it has grown.
    print_table(
        ["Hostile query", "Seconds", "Peak MB", "Outcome"],
        [[name, *outcome(index.path, query, options.cpu)] for name, query in HOSTILE.items()],
    )
    print_table(
        ["Need", "ms", "ms with inference"],
        [
            [need.name, *(round(warm_ms(index, need.query, on, clock)) for on in (False, True))]
            for need in read_needs(options.shared)
        ],
    )


if __name__ == "__main__":
    main()
