"""How right is `learn`? Runs the evaluation tasks in each setting, with one set of defaults."""

import csv
import json
import random
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from baselines.tasks import PROSE, TABLES
from corpora import index_of, parser

import factloom
from factloom.api.arguments import entries_from
from factloom.match.lists import list_domain

FIGURES = ("best_f1", "kept_f1", "kept_precision")
TRIPLES = 5
Seeds = Sequence[Sequence[str]]


@dataclass
class Task:
    name: str
    shared: Path
    work: Path

    def __post_init__(self) -> None:
        self.folder = self.shared / "eval" / "tasks" / self.name
        self.corpora = json.loads((self.folder / "task.json").read_text())["corpus"]
        self.columns, *self.seeds = csv.reader((self.folder / "seeds.csv").open(encoding="utf-8"))
        lines = (self.folder / "gold.tsv").read_text(encoding="utf-8").splitlines()[1:]
        facts = [line.split("\t") for line in lines]
        self.facts = [[cell.split("|")[0] for cell in fact[:-1]] for fact in facts]
        self.stated = [row for row, fact in zip(self.facts, facts, strict=True) if fact[-1] == "1"]

    def learn(
        self, setting: str, seeds: Seeds = (), corpora: Sequence[str] = ()
    ) -> factloom.Relation:
        lists = {c: self.folder / f"{c}.tsv" for c in self.columns if setting != "seeds"}
        types = {column: path for column, path in lists.items() if path.exists()}
        titled = setting != "untitled"
        index = index_of(self.shared, self.work, corpora or self.corpora, titled=titled)
        return index.learn(seeds or self.seeds, self.columns, types=types)

    def score(self, rows: factloom.Rows, seeds: Seeds = ()) -> dict[str, float]:
        """The scorer leaves out a task's seeds, so other seeds get a task folder of their own."""
        folder = self.work / "scored" / self.name
        folder.mkdir(parents=True, exist_ok=True)
        for name in ("task.json", "gold.tsv"):
            (folder / name).write_bytes((self.folder / name).read_bytes())
        with (folder / "seeds.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([self.columns, *(seeds or self.seeds)])
        with (folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
            cells = ((*row.names, row.kept) for row in rows)
            csv.writer(file).writerows([(*self.columns, "kept"), *cells])
        command = [sys.executable, self.shared / "eval" / "score", folder, folder / "rows.csv"]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)

    def trial(self, setting: str, seeds: Seeds = ()) -> dict[str, float]:
        """A refusal to learn scores nothing."""
        started = time.process_time()
        try:
            relation = self.learn(setting, seeds)
        except factloom.LearningError:
            return dict.fromkeys((*FIGURES, "cpu_seconds", "pointed_out"), 0.0)
        figures = {"cpu_seconds": time.process_time() - started}
        last = " | ".join(seeds[-1]) if seeds else "no seed"
        figures["pointed_out"] = any(last.casefold() in n.casefold() for n in relation.notes)
        return figures | self.score(relation.table(all=True), seeds)


def plain(task: Task, setting: str) -> Iterator[dict[str, float]]:
    yield task.trial(setting)


def random_seeds(task: Task, setting: str) -> Iterator[dict[str, float]]:
    draw = random.Random(task.name)
    for _ in range(TRIPLES):
        yield task.trial(setting, draw.sample(task.stated, 3))


def wrong_seed(task: Task, setting: str) -> Iterator[dict[str, float]]:
    """The wrong seed is a plausible one: the best row below the cut-off that the gold denies."""
    keys = {row[0] for row in task.facts} - {row[0] for row in task.seeds}
    rows = task.learn("listed").table(all=True)
    wrong = next(
        row.names
        for row in rows
        if row.score < 0.2 and row.names[0] in keys and list(row.names) not in task.facts
    )
    yield task.trial(setting, [*task.seeds, wrong])


def transfer(task: Task, setting: str) -> Iterator[dict[str, float]]:
    """Patterns from simplewiki run on intros, as a share of what learning on intros reaches."""
    if task.corpora == ["simplewiki"]:
        carried = index_of(task.shared, task.work, ["intros"]).extract(
            task.learn(setting), all=True
        )
        native = task.learn(setting, corpora=["intros"]).table(all=True)
        figures = {
            "carried": task.score(carried)["best_f1"],
            "native": task.score(native)["best_f1"],
        }
        yield figures | {"share": figures["carried"] / figures["native"]}


def expand(task: Task, setting: str) -> Iterator[dict[str, float]]:
    """Average precision of the set grown from the seeds' first column, against its list."""
    if task.name in ("capital", "state-capital", "element-symbol"):
        index = index_of(task.shared, task.work, task.corpora)
        entries = entries_from(task.folder / f"{task.columns[0]}.tsv", task.name)
        rows = index.expand([seed[0] for seed in task.seeds], all=True)
        members = list_domain(index.snapshot, entries).find([row.names[0] for row in rows])
        ranks = sorted({m: r for r, m in reversed(list(enumerate(members, 1))) if m >= 0}.values())
        yield {"average_precision": sum(n / r for n, r in enumerate(ranks, 1)) / len(entries)}


def sample(task: Task, setting: str) -> Iterator[dict[str, float]]:
    """Prints fifty random kept rows, to be judged by reading."""
    rows = task.learn(setting).rows
    for place in sorted(random.Random(0).sample(range(len(rows)), min(len(rows), 50))):
        print(" | ".join(rows[place].names), "::", rows[place]["evidence"][:100])
    yield {"kept": len(rows)}


EXPERIMENTS = {
    "plain": plain,
    "random": random_seeds,
    "wrong": wrong_seed,
    "transfer": transfer,
    "expand": expand,
    "sample": sample,
}
SHOWN = {
    "wrong": (*FIGURES, "pointed_out"),
    "transfer": ("carried", "native", "share"),
    "expand": ("average_precision",),
    "sample": ("kept",),
}


def report(experiment: str, setting: str, tasks: Sequence[Task]) -> None:
    names = SHOWN.get(experiment, (*FIGURES, "cpu_seconds"))
    print(f"\n| {experiment}, {setting} | {' | '.join(names)} |\n|{' --- |' * (len(names) + 1)}")
    prose = []
    for task in tasks:
        if trials := list(EXPERIMENTS[experiment](task, setting)):
            figures = [mean(trial[name] for trial in trials) for name in names]
            each = " ".join(f"{trial['best_f1']:.2f}" for trial in trials) if trials[1:] else ""
            print(f"| {task.name} | {' | '.join(f'{f:.3f}' for f in figures)} | {each}", flush=True)
            prose += [figures] if task.name in PROSE else []
    if prose:
        means = (f"{mean(column):.3f}" for column in zip(*prose, strict=True))
        print(f"| mean of prose tasks | {' | '.join(means)} |", flush=True)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--experiments", nargs="+", choices=EXPERIMENTS, default=["plain"])
    options.add_argument("--settings", nargs="+", default=["listed", "untitled", "seeds"])
    options.add_argument("--tasks", nargs="+", choices=PROSE + TABLES, default=PROSE + TABLES)
    given = options.parse_args()
    for experiment in given.experiments:
        for setting in given.settings:
            has_tables = experiment == "plain" and setting != "untitled"
            names = [name for name in given.tasks if has_tables or name in PROSE]
            report(experiment, setting, [Task(name, given.shared, given.work) for name in names])


if __name__ == "__main__":
    main()
