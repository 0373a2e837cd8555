"""One extraction task in the listed setting: its index, seeds, type lists and scorer."""

import csv
import json
import runpy
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from corpora import index_of

from factloom.api.arguments import entries_from
from factloom.learn.columns import column_domains
from factloom.learn.relation import RelationModel
from factloom.learn.seeds import draft_relation
from factloom.match.slots import Range

PROSE = ("capital", "state-capital", "element-symbol", "film-director", "language", "city-state")
TABLES = ("birth", "area-code", "band-member")


class Task:
    def __init__(self, shared: Path, work: Path, name: str) -> None:
        self.name, folder = name, shared / "eval" / "tasks" / name
        corpus = json.loads((folder / "task.json").read_text())["corpus"]
        self.index = index_of(shared, work, corpus)
        with (folder / "seeds.csv").open(encoding="utf-8", newline="") as file:
            header, *self.seeds = map(tuple, csv.reader(file))
        self.columns = list(header)
        self.types = {c: path for c in header if (path := folder / f"{c}.tsv").exists()}
        self.gold = runpy.run_path(str(shared / "eval" / "score"))["Gold"](folder)
        self._gold_file = folder / "gold.tsv"

    @cached_property
    def draft(self) -> RelationModel:
        lists = {name: entries_from(path, name) for name, path in self.types.items()}
        return draft_relation(self.index.snapshot, self.seeds, self.columns, lists)

    @cached_property
    def ranges(self) -> list[Range]:
        """The values of each column, exactly as the learners see them."""
        return list(map(Range, column_domains(self.index.snapshot, self.draft)))

    @property
    def truth(self) -> list[tuple[str, ...]]:
        """Every fact, by its first spellings. Only the rule for list pages may read it."""
        lines = self._gold_file.read_text(encoding="utf-8").splitlines()[1:]
        return [tuple(cell.split("|")[0] for cell in line.split("\t")[:-1]) for line in lines]

    def marks(self, ranking: Iterable[Sequence[str]]) -> list[bool]:
        """Whether each row that the scorer judges is right, by the scorer's own rules."""
        gold, found, marks = self.gold, set(), []
        for row in ranking:
            facts = gold.facts(row)
            if new := (facts & gold.stated) - found:
                found.add(min(new))
                marks.append(True)
            elif facts & found or (not facts and (gold.closed or gold.facts_naming(0, row[0]))):
                marks.append(False)
        return marks

    def best_f1(self, ranking: Iterable[Sequence[str]]) -> float:
        return self.gold.score((row, True) for row in ranking)["best_f1"]
