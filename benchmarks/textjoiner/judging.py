"""The information needs, and whether a row answers one: by gold table, or else by stored label."""

import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import factloom
from benchmarks import corpora
from benchmarks.textjoiner.gold import gold_table

WIKIPEDIA = ("simplewiki", "intros", "nobel", "wiki-2008", "wiki-tables", "musicians")
LABELS = Path(__file__).with_name("labels")

Names = tuple[str, ...]


@dataclass(frozen=True)
class Need:
    name: str
    shared: Path
    query: str
    right: str
    single: str = ""
    gold: str = ""
    held_out: bool = False
    scarce: bool = False

    @cached_property
    def labels(self) -> dict[Names, bool]:
        """Model-labelled. A line is + or -, then the values in order of their variables' names."""
        path = LABELS / f"{self.name}.tsv"
        lines = path.read_text("utf-8").splitlines() if path.exists() else []
        return {tuple(line[1:].split("\t")): line[0] == "+" for line in lines}

    def verdict(self, row: factloom.Row, columns: list[str]) -> bool | None:
        """None for a row with no label. An open gold table judges rows whose names it knows."""
        if self.gold:
            gold = gold_table(self.shared, self.gold)
            names = [row[column] for column in gold.columns]
            if gold.closed or all(gold.facts_naming(*named) for named in enumerate(names)):
                return bool(gold.facts(names))
        return self.labels.get(key_of(row, columns))

    def fact(self, row: factloom.Row, columns: list[str]) -> object:
        """Equal for rows that a gold table takes to be one fact."""
        gold = self.gold and gold_table(self.shared, self.gold)
        facts = gold and gold.facts([row[column] for column in gold.columns])
        return min(facts) if facts else key_of(row, columns)


def key_of(row: factloom.Row, columns: list[str]) -> Names:
    return tuple(row[column] for column in sorted(columns))


def read_needs(shared: Path, file: str = "needs.toml") -> list[Need]:
    needs = tomllib.loads(Path(__file__).with_name(file).read_text("utf-8"))
    return [Need(name, shared, **fields) for name, fields in needs.items()]


def wikipedia_index(shared: Path, work: Path) -> factloom.Index:
    from factloom.models.vectors import load_vectors

    index = corpora.index_of(shared, work, WIKIPEDIA)
    if load_vectors(index.snapshot) is None:
        index.train_vectors()
    return index
