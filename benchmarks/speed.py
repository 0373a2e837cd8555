"""Speed and size on simplewiki plus intros, beside tantivy and DuckDB in the same run."""

import json
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

import corpora
from ngram_table import NgramTable
from processes import FACTLOOM, Cost, cost_of

import factloom
from factloom.syntax import parser
from factloom.text.tokens import terms_of

CORPORA = ("simplewiki", "intros")
QUERIES = (
    '"city of $x"',
    '"$x is the capital of $y"',
    '"$x , $y"',
    '"$x ( born * * $y )"',
    '"such as $x"',
    '"city of $x" AND "states such as $y" AND "$x , $y"',
)
RANDOM_QUERIES, TOP, EXPORTED_ROWS = 24, 20, 1_000_000
PARTS = ("build", "queries", "evidence", "process", "size", "add", "export")


class Line(NamedTuple):
    measure: str
    ours: str
    peer: str = ""
    outcome: str = ""
    target: str = ""


class Bench:
    """One method for each part. Every ratio is factloom's time over the peer's."""

    def __init__(self, shared: Path, work: Path, clock: Callable[[], float], seed: int) -> None:
        self._work, self._clock, self._seed = work, clock, seed
        self._files = corpora.unpack(shared, work, CORPORA)
        self._index = corpora.index_of(shared, work, CORPORA)
        self._scratch = work / "speed-scratch"

    def _empty(self) -> Path:
        shutil.rmtree(self._scratch, ignore_errors=True)
        return self._scratch

    def _ratio(self, ours: Cost, peer: Cost) -> float:
        field = "cpu_seconds" if self._clock is time.process_time else "seconds"
        return getattr(ours, field) / getattr(peer, field)

    def _milliseconds(self, *actions: Callable[[], object]) -> list[float]:
        """Medians of runs that take turns, so that a busy moment falls on all alike."""
        times: list[list[float]] = [[] for _ in actions]
        for _ in range(10):
            for action, own in zip(actions, times, strict=True):
                started = self._clock()
                action()
                own.append(1000 * (self._clock() - started))
        return [median(own[1:]) for own in times]

    def _top(self, query: str) -> list[factloom.Row]:
        parser._parse.cache_clear()
        terms_of.cache_clear()
        rows = list(self._index.query(query, limit=TOP))
        assert all(row.names for row in rows)
        return rows

    def _table_and_queries(self) -> tuple[NgramTable, list[str]]:
        table = NgramTable(self._work / "ngrams.duckdb", self._index.snapshot)
        return table, [*QUERIES, *table.random_queries(RANDOM_QUERIES, self._seed)]

    def build(self) -> Iterator[Line]:
        script = Path(__file__).with_name("tantivy_build.py")
        for jobs in (1, 2):
            ours = cost_of(*FACTLOOM, "index", self._empty(), *self._files, "--jobs", jobs)
            peer = cost_of(sys.executable, script, self._empty(), jobs, *self._files)
            outcome = f"{self._ratio(ours, peer):.2f}x"
            yield Line(f"Build on {jobs}, tantivy", str(ours), str(peer), outcome, "1x, 2 GB")

    def queries(self) -> Iterator[Line]:
        (table, queries), ratios = self._table_and_queries(), []
        for query in queries:
            ours, peer = self._milliseconds(
                partial(self._top, query), partial(table.rows, query, TOP)
            )
            ratios.append(ours / peer)
            rows = self._index.query(query)
            found, expected = set(rows.findings.names(rows.order)), set(table.rows(query, None))
            shared = len(found & expected)
            if shared < len(expected) / 2:
                sys.exit(f"{query}: only {shared} of DuckDB's {len(expected)} rows were found.")
            yield Line(
                query,
                f"{ours:.2f} ms, {len(found):,} rows",
                f"{peer:.2f} ms, {len(expected):,} rows, {shared:,} shared",
                f"{ratios[-1]:.2f}x",
                "1.5x",
            )
        for name, chosen in (("the first six", ratios[: len(QUERIES)]), ("all", ratios)):
            mean = f"{geometric_mean(chosen):.2f}x"
            yield Line(f"Geometric mean of {name}, DuckDB", "", "", mean, "0.5x")

    def evidence(self) -> Iterator[Line]:
        """Each reading is a first one: no block of text is unpacked yet."""
        extras = []
        for query in self._table_and_queries()[1]:
            times = []
            for _ in range(5):
                rows = list(factloom.open(self._index.path).query(query, limit=TOP))
                started = self._clock()
                assert all(row["evidence"] and row["source"] for row in rows)
                times.append(1000 * (self._clock() - started))
            extras.append(median(times))
        ours = f"median {median(extras):.1f} ms, worst {max(extras):.1f} ms"
        yield Line(f"Evidence of {TOP} rows", ours, target="5 ms")

    def process(self) -> Iterator[Line]:
        query = (*FACTLOOM, "query", self._index.path, QUERIES[0], "--limit", TOP)
        runs = [(cost_of(*query), cost_of(sys.executable, "-c", "import numpy")) for _ in range(7)]
        ours, peer = (Cost(*map(median, zip(*own, strict=True))) for own in zip(*runs, strict=True))
        outcome = f"{self._ratio(ours, peer):.1f}x"
        yield Line("A query's process, import numpy", str(ours), str(peer), outcome, "5x")

    def size(self) -> Iterator[Line]:
        info = self._index.info()
        ours = f"{info.bytes / 1e6:,.0f} MB, {info.tokens:,} tokens"
        yield Line("Bytes a token", ours, "", f"{info.bytes / info.tokens:.1f}", "16")

    def add(self) -> Iterator[Line]:
        extra = self._work / "one-percent.jsonl"
        with extra.open("w") as out:
            for file in self._files:
                for record in map(json.loads, file.read_bytes().splitlines()[::100]):
                    print(json.dumps({"title": record["title"], "text": record["text"]}), file=out)
        full = cost_of(*FACTLOOM, "index", self._empty(), *self._files)
        ours = cost_of(*FACTLOOM, "index", self._scratch, extra)
        outcome = f"{self._ratio(ours, full):.0%}"
        yield Line("Adding 1%, a full build", str(ours), str(full), outcome, "10%")

    def export(self) -> Iterator[Line]:
        self._empty().mkdir()
        path, query = self._scratch / "rows.csv", '"$x * $y"'
        options = "--limit", EXPORTED_ROWS, "--output", path
        ours = cost_of(*FACTLOOM, "query", self._index.path, query, *options)
        with path.open("rb") as lines:
            count = sum(1 for _ in lines) - 1
        yield Line(f"Exporting {count:,} rows", str(ours), target="1 GB")

    def close(self) -> None:
        self._empty()


def main() -> None:
    options = corpora.parser(__doc__)
    options.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="parts to run")
    options.add_argument("--cpu", action="store_true", help="compare CPU time, on a busy machine")
    options.add_argument("--seed", type=int, default=0, help="of the random queries")
    given = options.parse_args()
    clock = time.process_time if given.cpu else time.perf_counter
    bench = Bench(given.shared, given.work, clock, given.seed)
    print("| Measure, peer | factloom | Peer | Outcome | Target, at most |\n" + "| --- " * 5 + "|")
    for part in given.only:
        for line in getattr(bench, part)():
            print(f"| {' | '.join(line)} |", flush=True)
    bench.close()


if __name__ == "__main__":
    main()
