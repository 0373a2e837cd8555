"""Quality against documents fetched, through OpenSearch, beside a random sample of the same size.

Start the server with scripts/servers. The corpus is loaded into it once.
"""

import json
import os
import random
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from baselines.tasks import PROSE, Task
from corpora import parser, unpack
from plots import panels

import factloom

CORPUS = "simplewiki"
SHARES = (0.01, 0.03, 0.1)  # of the documents
_DOCUMENTS_A_QUERY = 2  # as in the default budget


def load(server: str, lines: list[str]) -> None:
    with httpx.Client(base_url=f"{server}/{CORPUS}", trust_env=False, timeout=600) as client:
        if client.get("/_count").json().get("count") == len(lines):
            return
        actions = (f'{{"index": {{"_id": {n}}}}}\n{line}\n' for n, line in enumerate(lines))
        while batch := "".join(islice(actions, 5000)):
            headers = {"Content-Type": "application/x-ndjson"}
            if client.post("/_bulk", content=batch, headers=headers).json()["errors"]:
                raise SystemExit("OpenSearch refused some documents. See its log.")
        client.post("/_refresh").raise_for_status()


def best_f1(task: Task, index: factloom.Index, engine: factloom.Engine | None = None) -> float:
    try:
        relation = index.learn(task.seeds, task.columns, types=task.types, engine=engine)
    except factloom.LearningError:  # a sample may hold no seed
        return 0
    rows = relation.table(all=True)
    return task.best_f1(rows.findings.names(rows.order))


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--server", default=os.environ.get("FACTLOOM_TEST_OPENSEARCH"))
    options.add_argument("--task", choices=PROSE, default="capital")
    options.add_argument("--shares", type=float, nargs="+", default=SHARES)
    options.add_argument("--images", type=Path, default=Path(__file__).parents[1] / "docs/images")
    given = options.parse_args()
    if not given.server:
        options.error("start OpenSearch with scripts/servers, or give --server")
    [corpus] = unpack(given.shared, given.work, [CORPUS])
    lines = corpus.read_text(encoding="utf-8").rstrip("\n").split("\n")
    load(given.server, lines)
    task = Task(given.shared, given.work, given.task)
    local, points = best_f1(task, task.index), []
    print(f"All {len(lines):,} documents, locally: best_f1 {local:.3f}\n")
    print("| Budget | Fetched | Share | best_f1 | Of local | Random sample | CPU s |")
    print(f"|{' --- |' * 7}")
    for share in given.shares:
        budget = int(share * len(lines))
        address = f"opensearch={given.server}/{CORPUS}"
        engine = factloom.Engine(address, budget // _DOCUMENTS_A_QUERY, budget)
        with TemporaryDirectory() as folder:
            started, index = time.process_time(), engine.open(Path(folder, "fetched"))
            searched = best_f1(task, index, engine)
            seconds, fetched = time.process_time() - started, index.info().documents
            sample = list(map(json.loads, random.Random(0).sample(lines, fetched)))
            by_chance = best_f1(task, factloom.build(Path(folder, "sample"), sample, jobs=1))
        points.append((fetched, searched, by_chance))
        print(
            f"| {budget:,} | {fetched:,} | {fetched / len(lines):.1%} | {searched:.3f} "
            f"| {searched / local:.2f} | {by_chance:.3f} | {seconds:.0f} |",
            flush=True,
        )
    sizes, searched_f1s, random_f1s = zip(*points, strict=True)
    with panels(given.images / f"engines-{given.task}.png", 1, 1) as [axis]:
        axis.plot(sizes, searched_f1s, "o-", label="searched")
        axis.plot(sizes, random_f1s, "s-", label="random sample")
        axis.axhline(local, color="grey", linestyle=":", label="whole corpus")
        axis.set(xlabel="documents fetched", ylabel="best_f1", ylim=(-0.03, 1))


if __name__ == "__main__":
    main()
