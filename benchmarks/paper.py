"""PRDualRank's Tables 2 and 3 and Figures 11 to 13 on our tasks, beside the baselines.

Each measurement is kept in the results folder, so a run can be stopped and resumed.
"""

import json
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import mean

from baselines.duality import Duality
from baselines.peers import Peers, Result
from baselines.qxtract import query_and_snowball
from baselines.tagging import by_cooccurrence, tagged_sentences
from baselines.tasks import PROSE, TABLES, Task
from corpora import parser
from paper_figures import draw_figures

PARTS = ("dual", "counts", "figures", "snowball", "breds", "q&s")
SYSTEMS = ("dual-combine", "dual-sch", "dual-ext", "q&s", "counts", "snowball", "breds")
STUDIED = "capital"  # the relation of Figures 12 and 13
TOP_K = (10, 40, 120)
SWEEPS = {"k_width": (5, 30, 120, 240), "k_depth": (20, 200, 700, 1400), "k_ext": (1, 10, 120, 240)}


class Experiments:
    """Each part gives a task's measurements, by system."""

    def __init__(self, shared: Path, work: Path, results: Path) -> None:
        self._peers = Peers(shared, work, results)
        self._task = cache(lambda name: Task(shared, work, name))
        self._duality = cache(lambda name: Duality(self._task(name)))
        self._sentences = cache(lambda name: tagged_sentences(self._task(name)))

    def run(self, part: str, name: str) -> dict[str, dict]:
        task = self._task(name)

        def measured(result: Result, **more: float) -> dict:
            figures = {"best_f1": task.best_f1(result.ranking), "marks": task.marks(result.ranking)}
            return {
                **vars(result),
                "ranking": None,
                "gold": len(task.gold.stated),
                **figures,
                **more,
            }

        if part == "counts":
            return {part: measured(Result(by_cooccurrence(self._sentences(name)), 0))}
        if part in ("snowball", "breds"):
            return {part: measured(self._peers.best(part, task, self._sentences(name)))}
        dual = self._duality(name)
        if part == "q&s":
            seconds, result = query_and_snowball(
                task, self._sentences(name), self._peers, dual.scope, dual.documents_read
            )
            return {part: measured(result, first_phase=seconds)}
        if part == "figures":
            return _studies(task, dual)
        started, rankings = time.process_time(), dual.extract()
        seconds = time.process_time() - started
        more = {"first_phase": dual.search_seconds, "list_pages": len(dual.list_pages)}
        return {
            method: measured(Result(rows, seconds), **more) for method, rows in rankings.items()
        }


def _studies(task: Task, dual: Duality) -> dict[str, dict]:
    """The numbers of right and of wrong tuples extracted, as one setting varies."""

    @cache
    def counts(**settings: int | str) -> tuple[int, int]:
        marks = task.marks(dual.extract(**settings)["dual-combine"])
        return sum(marks), len(marks) - sum(marks)

    top = {
        by: [(k, *counts(k_width=k, k_ext=k, rank_by=by)) for k in TOP_K]
        for by in ("precision", "recall")
    }
    sweeps = {name: [(k, *counts(**{name: k})) for k in own] for name, own in SWEEPS.items()}
    return {"top": top, "sweeps": sweeps}


def print_table(title: str, columns: dict[str, Callable], measured: dict[str, dict]) -> None:
    """A column reads its figure from a task's measurements. A dash is one not yet made."""

    def cell(read: Callable, names: tuple[str, ...]) -> str:
        try:
            return f"{mean(read(measured[name]) for name in names):.2f}"
        except KeyError:
            return "-"

    print(f"\n{title}\n\n| Task | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    groups = {**{n: (n,) for n in PROSE}, "Mean, prose": PROSE, **{n: (n,) for n in TABLES}}
    for label, names in groups.items():
        print(f"| {label} | {' | '.join(cell(read, names) for read in columns.values())} |")


def figure(system: str, name: str) -> Callable[[dict], float]:
    return lambda own: own[system][name]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--results", type=Path, help="default: a folder in the work folder")
    options.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS, help="to measure")
    options.add_argument("--tasks", nargs="+", choices=PROSE + TABLES, default=PROSE + TABLES)
    options.add_argument("--images", type=Path, default=Path(__file__).parents[1] / "docs/images")
    given = options.parse_args()
    results = given.results or given.work / "paper"
    experiments = Experiments(given.shared, given.work, results)
    for part in given.parts:
        for name in given.tasks:
            path = results / f"measured.{name}.{part}.json"
            if not path.exists() and (part != "figures" or name == STUDIED):
                path.write_text(json.dumps(experiments.run(part, name)))
    measured: dict[str, dict] = {name: {} for name in PROSE + TABLES}
    for path in results.glob("measured.*.json"):
        measured[path.name.split(".")[1]] |= json.loads(path.read_text())

    print_table("Table 2: best_f1", {s: figure(s, "best_f1") for s in SYSTEMS}, measured)
    times = {
        f"{system} {phase}": figure(system, name)
        for system in ("dual-combine", "q&s")
        for phase, name in (("I", "first_phase"), ("II", "seconds"))
    }
    times |= {peer: figure(peer, "seconds") for peer in ("snowball", "breds")}
    print_table("Table 3: CPU seconds", times, measured)
    notes = {f"{s} capped": figure(s, "capped") for s in ("q&s", "snowball", "breds")}
    print_table("Pages and runs", {"lists": figure("dual-ext", "list_pages"), **notes}, measured)
    draw_figures(measured, STUDIED, given.images)


if __name__ == "__main__":
    main()
