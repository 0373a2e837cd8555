"""Measures the workbench: what judgements gain, what HTTP costs, and how it bears a load."""

import shutil
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from threading import Event
from typing import Any

from baselines.tasks import PROSE, Task
from corpora import index_of, parser, unpack
from processes import FACTLOOM
from served import Client, serving

import factloom
from factloom.api.review import Review

QUERIES = (
    "city of $x",
    "$x is the capital of $y",
    "$x ( born * * $y )",
    "such as $x",
    '"city of $x" AND "states such as $y" AND "$x , $y"',
)
ROWS, REPEATS, CLIENTS = 20, 100, 16
JUDGEMENTS, MOST_OFFERED = 20, 200


def judgements(shared: Path, work: Path, names: list[str], rounds: int) -> None:
    """The last two figures leave the judged rows out, and so show what was learned from them."""
    print("| Task | Before | After | Accepted | Rejected | Passed over | Others before | After |")
    print("| --- " * 8 + "|")
    figures = []
    for name in names:
        task, passed_over = Task(shared, work, name), set()
        first = relation = task.index.learn(task.seeds, task.columns)
        for _ in range(rounds):
            judged = judge(task, relation, JUDGEMENTS // rounds, passed_over)
            relation = task.index.learn(judged)
        model = relation.model
        rankings = [[row.names for row in each.table(all=True)] for each in (first, relation)]
        scores = [task.best_f1(ranking) for ranking in rankings]
        task.gold.stated -= {fact for row in model.accepted for fact in task.gold.facts(row)}
        scores += [task.best_f1(r for r in each if r not in model.rejected) for each in rankings]
        figures.append(scores)
        counts = len(model.accepted), len(model.rejected), len(passed_over)
        cells = " | ".join(map(str, [*scores[:2], *counts, *scores[2:]]))
        print(f"| {name} | {cells} |", flush=True)
    means = [statistics.mean(column) for column in zip(*figures, strict=True)]
    print("| Mean | {:.3f} | {:.3f} | | | | {:.3f} | {:.3f} |".format(*means))
    removed, among_others = ((b - a) / (1 - a) for a, b in (means[:2], means[2:]))
    print(f"\nError removed: {removed:.1%}; among the rows not judged, {among_others:.1%}.")


def judge(task: Task, relation: factloom.Relation, count: int, passed_over: set) -> Any:
    """The gold table answers for the user. In an open task it cannot know every first name."""
    gold = task.gold
    for row in Review(relation).worth_judging(MOST_OFFERED):
        if not count:
            break
        if gold.facts(row.names):
            relation, count = relation.accept(row.names), count - 1
        elif gold.closed or gold.facts_naming(0, row.names[0]):
            relation, count = relation.reject(row.names), count - 1
        else:
            passed_over.add(row.names)
    return relation


def milliseconds(run: Callable[[str], object], query: str) -> float:
    started = time.perf_counter()
    run(query)
    return 1000 * (time.perf_counter() - started)


def overhead(shared: Path, work: Path) -> None:
    """Both sides read the top rows, each with its best sentence, its spans and its source."""
    index = index_of(shared, work, ["simplewiki"])

    def in_process(query: str) -> object:
        rows = index.query(query, limit=ROWS, evidence=1)
        return [(row.names, row.count, row.source, row.best_evidence.spans) for row in rows]

    print("| Query | In Python, ms | Over HTTP, ms | Added |\n" + "| --- " * 4 + "|")
    with serving(index.path, work) as port:
        client = Client(port)

        def over_http(query: str) -> None:
            status, table = client.call("query", {"query": query, "limit": ROWS})
            assert status == 200, table

        for query in QUERIES:
            pairs = [
                (milliseconds(in_process, query), milliseconds(over_http, query))
                for _ in range(REPEATS)
            ]
            direct, served = map(statistics.median, zip(*pairs, strict=True))
            print(f"| `{query}` | {direct:.1f} | {served:.1f} | {served - direct:.1f} |")


def load(shared: Path, work: Path) -> None:
    """Clients query a copy of the index while it learns, and while another process adds to it."""
    task, copy, finished = Task(shared, work, "capital"), work / "workbench.idx", Event()
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(task.index.path, copy)
    added = unpack(shared, work, ["reuters"])

    def keep_asking(first: int) -> Counter[int]:
        client, statuses = Client(port), Counter()
        for query in islice(cycle(QUERIES), first, None):
            if finished.is_set():
                break
            statuses[client.call("query", {"query": query, "limit": ROWS})[0]] += 1
        return statuses

    with serving(copy, work) as port, ThreadPoolExecutor(CLIENTS) as pool:
        before = Client(port).call("index")[1]["documents"]
        clients = [pool.submit(keep_asking, number) for number in range(CLIENTS)]
        try:
            lesson = {"name": "capital", "columns": task.columns, "seeds": task.seeds}
            _, job = Client(port).call("relations", lesson)
            subprocess.run([*FACTLOOM, "index", copy, *added, "--jobs", "1"], check=True)
            while job["state"] == "running":
                time.sleep(0.2)
                _, job = Client(port).call(f"jobs/{job['id']}")
        finally:
            finished.set()
        statuses = sum((client.result() for client in clients), Counter())
        after = Client(port).call("index")[1]["documents"]
    shutil.rmtree(copy)
    print(f"{CLIENTS} clients: {statuses.total():,} queries,", end=" ")
    print(f"{statuses.total() - statuses[200]} errors. Learning: {job['state']}{job['error']}.")
    print(f"Documents, with no restart: {before:,}, then {after:,}.")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("measure", choices=["judgements", "overhead", "load"])
    options.add_argument("--tasks", nargs="+", default=PROSE, choices=PROSE)
    options.add_argument(
        "--rounds", type=int, default=2, choices=[1, 2, 4], help="times to learn again"
    )
    given = options.parse_args()
    if given.measure == "judgements":
        judgements(given.shared, given.work, given.tasks, given.rounds)
    else:
        {"overhead": overhead, "load": load}[given.measure](given.shared, given.work)


if __name__ == "__main__":
    main()
